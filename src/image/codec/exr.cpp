#include <tinyexr.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>

#include "core/fail.h"
#include "image/codec/codec.h"
#include "image/codec/linear.h"
#include "image/photo.h"
#include "image/srgb.h"
#include "math/scalar.h"

namespace hashlight {
namespace {

constexpr std::int64_t kMaxExrValues = 1 << 30;

/// Runs a tinyexr function, given as a callable that takes the place for its error message.
template <typename Call>
void checked(Call call) {
  const char* message = nullptr;
  const int status = call(&message);
  const std::string cause = message != nullptr ? message : "the file is damaged";
  FreeEXRErrorMessage(message);
  if (status != TINYEXR_SUCCESS) fail_to_decode("EXR", cause);
}

struct ExrHeader {
  PhotoHeader size;
  int channels = 0;
};

ExrHeader parse_exr_header(Bytes file) {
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
  const std::int64_t width = std::int64_t{window.max_x} - window.min_x + 1;
  const std::int64_t height = std::int64_t{window.max_y} - window.min_y + 1;
  check_photo_size(width, height);
  if (width * height * header.num_channels > kMaxExrValues) {  // tinyexr unpacks every channel.
    throw ImplausibleSize(
        fmt::format("{} channels of {}x{} are over 2^30 values; export only colour and alpha",
                    header.num_channels, width, height));
  }
  return {{static_cast<int>(width), static_cast<int>(height), true}, header.num_channels};
}

/// A file's pixels as four floats each.
class ExrPixels {
 public:
  /// The header is vetted before any pixel is allocated.
  explicit ExrPixels(Bytes file) : grey(parse_exr_header(file).channels == 1) {
    float* decoded = nullptr;
    checked([&](const char** message) {
      return LoadEXRFromMemory(&decoded, &width, &height, file.data(), file.size(), message);
    });
    owner_.reset(decoded);
    values = {decoded, std::size_t{4} * width * height};
  }

  bool grey;  ///< tinyexr copies a lone channel into all four.
  int width = 0, height = 0;
  std::span<float> values;

 private:
  std::unique_ptr<float, decltype(&std::free)> owner_{nullptr, std::free};
};

/// Limits `value` to [0, high]; NaN becomes 0.
float limited(float value, float high) { return value > 0 ? lesser(value, high) : 0; }

/// Turns linear RGBA into sRGB-encoded colour and straight alpha, in place, and
/// returns the range that holds it.
float encode_as_srgb(std::span<float> values, bool opaque, bool straight) {
  constexpr float kLargestHalf = 65504;
  float range = 1;
  for (std::size_t at = 0; at < values.size(); at += 4) {
    const float alpha = values[at + 3] = opaque ? 1 : limited(values[at + 3], 1);
    for (float& color : values.subspan(at, 3)) {
      color =
          alpha > 0 ? linear_to_srgb(limited(straight ? color : color / alpha, kLargestHalf)) : 0;
      range = greater(range, color);
    }
  }
  return range;
}

}  // namespace

PhotoHeader read_exr_header(Bytes file) { return parse_exr_header(file).size; }

DepthMap decode_exr_depth(Bytes file) {
  const ExrPixels exr(file);
  DepthMap map{exr.width, exr.height, std::vector<float>(exr.values.size() / 4)};
  for (std::size_t i = 0; i < map.depths.size(); ++i) map.depths[i] = exr.values[4 * i];
  return map;
}

LinearImage decode_linear_exr(Bytes file) {
  const PhotoHeader size = read_exr_header(file);
  check_room_for_texels(size.width, size.height);
  const ExrPixels exr(file);
  LinearImage image{exr.width, exr.height};
  for (std::size_t at = 0; at < exr.values.size(); at += 4) {
    const std::span<float> pixel = exr.values.subspan(at, 4);
    image.texels.push_back({{pixel[0], pixel[1], pixel[2]}, pixel[3]});
  }
  return image;
}

Photo decode_exr(Bytes file, bool straight) {
  const ExrPixels exr(file);
  const std::span<float> values = exr.values;
  const float range = encode_as_srgb(values, exr.grey, straight);
  Photo photo = blank_photo(exr.width, exr.height, {.wide = true, .range = range});
  for (std::size_t index = 0; index < values.size() / 4; ++index) {
    const std::span<float> pixel = values.subspan(4 * index, 4);
    write_pixel(photo, index, Vec3{pixel[0], pixel[1], pixel[2]} / range, pixel[3]);
  }
  photo.has_alpha = any_transparent(photo);
  return photo;
}

}  // namespace hashlight
