#include <tinyexr.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>

#include "core/math.h"
#include "core/srgb.h"
#include "scene/codec/codec.h"
#include "scene/photo.h"

namespace hashlight {
namespace {

/// Runs a tinyexr function, given as a callable that takes the place for its error message.
template <typename Call>
void checked(Call call) {
  const char* message = nullptr;
  const int status = call(&message);
  const std::string cause = message != nullptr ? message : "the file is damaged";
  FreeEXRErrorMessage(message);
  if (status != TINYEXR_SUCCESS) fail_to_decode("EXR", cause);
}

/// Vets the header before any pixel is allocated, and returns the number of channels.
int check_header(Bytes file) {
  EXRVersion version{};
  checked(
      [&](const char**) { return ParseEXRVersionFromMemory(&version, file.data(), file.size()); });
  EXRHeader header;
  InitEXRHeader(&header);
  const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> owner(&header, FreeEXRHeader);
  checked([&](const char** message) {
    return ParseEXRHeaderFromMemory(&header, &version, file.data(), file.size(), message);
  });
  const EXRBox2i& window = header.data_window;
  check_photo_size(std::int64_t{window.max_x} - window.min_x + 1,
                   std::int64_t{window.max_y} - window.min_y + 1);
  return header.num_channels;
}

/// Limits `value` to [0, high]; NaN becomes 0.
float limited(float value, float high) { return value > 0 ? lesser(value, high) : 0; }

/// Turns linear premultiplied RGBA into sRGB-encoded colour and straight alpha, in place, and
/// returns the range that holds it.
float encode_as_srgb(std::span<float> values, bool opaque) {
  constexpr float kLargestHalf = 65504;
  float range = 1;
  for (std::size_t at = 0; at < values.size(); at += 4) {
    const float alpha = values[at + 3] = opaque ? 1 : limited(values[at + 3], 1);
    for (float& color : values.subspan(at, 3)) {
      color = alpha > 0 ? linear_to_srgb(limited(color / alpha, kLargestHalf)) : 0;
      range = greater(range, color);
    }
  }
  return range;
}

}  // namespace

Photo decode_exr(Bytes file) {
  const bool grey = check_header(file) == 1;  // tinyexr copies a lone channel into alpha too.
  float* decoded = nullptr;
  int width = 0;
  int height = 0;
  checked([&](const char** message) {
    return LoadEXRFromMemory(&decoded, &width, &height, file.data(), file.size(), message);
  });
  const std::unique_ptr<float, decltype(&std::free)> owner(decoded, std::free);

  const std::span<float> values(decoded, std::size_t{4} * width * height);
  const float range = encode_as_srgb(values, grey);
  Photo photo = blank_photo(width, height, {.wide = true, .range = range});
  for (std::size_t index = 0; index < values.size() / 4; ++index) {
    const std::span<float> pixel = values.subspan(4 * index, 4);
    write_wide_pixel(photo, index, Vec3{pixel[0], pixel[1], pixel[2]} / range, pixel[3]);
  }
  photo.has_alpha = any_transparent(photo);
  return photo;
}

}  // namespace hashlight
