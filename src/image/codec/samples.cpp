#include "image/codec/samples.h"

#include <algorithm>
#include <cstring>

#include "image/photo.h"
#include "image/srgb.h"

namespace hashlight {
namespace {

template <typename Sample, typename Visit>
void visit_samples_as(const Samples& samples, float full, const Visit& visit) {
  const bool has_alpha = samples.channels > samples.colors;
  const int green = samples.colors == 3 ? 1 : 0;
  std::size_t index = 0;
  for (int y = 0; y < samples.height; ++y) {
    const std::uint8_t* pixel = samples.data + y * samples.row_bytes;
    for (int x = 0; x < samples.width; ++x, pixel += samples.channels * sizeof(Sample)) {
      const auto at = [&](int channel) {
        Sample sample{};
        std::memcpy(&sample, pixel + channel * sizeof sample, sizeof sample);
        return static_cast<float>(sample) / full;
      };
      visit(index++, Texel{{at(0), at(green), at(2 * green)}, has_alpha ? at(samples.colors) : 1});
    }
  }
}

/// Calls `visit(index, texel)` for each pixel.
template <typename Visit>
void visit_samples(const Samples& samples, const Visit& visit) {
  if (samples.bits == 32) return visit_samples_as<float>(samples, 1, visit);
  const auto full = static_cast<float>((1 << samples.bits) - 1);
  if (samples.bits > 8) return visit_samples_as<std::uint16_t>(samples, full, visit);
  visit_samples_as<std::uint8_t>(samples, full, visit);
}

/// Limits `value` to [0, high]; NaN becomes 0.
float limited(float value, float high) { return value > 0 ? lesser(value, high) : 0; }

Vec3 straight_color(const Texel& texel, bool premultiplied) {
  if (!(texel.alpha > 0)) return {};
  return premultiplied ? texel.rgb / texel.alpha : texel.rgb;
}

}  // namespace

Photo photo_of_samples(const Samples& samples) {
  if (samples.bits == 32) return photo_of_light(image_of_samples(samples), samples.premultiplied);
  Photo photo = blank_photo(samples.width, samples.height, {.wide = samples.bits > 8});
  visit_samples(samples, [&](std::size_t index, const Texel& texel) {
    write_pixel(photo, index, straight_color(texel, samples.premultiplied), texel.alpha);
  });
  photo.has_alpha = any_transparent(photo);
  return photo;
}

LinearImage image_of_samples(const Samples& samples) {
  LinearImage image = LinearImage::filled(samples.width, samples.height, {});
  visit_samples(samples,
                [&](std::size_t index, const Texel& texel) { image.texels[index] = texel; });
  return image;
}

Photo photo_of_light(LinearImage image, bool premultiplied) {
  constexpr float kLargestHalf = 65504;
  float range = 1;
  for (Texel& texel : image.texels) {
    texel.alpha = limited(texel.alpha, 1);
    texel.rgb = each(straight_color(texel, premultiplied),
                     [&](float light) { return linear_to_srgb(limited(light, kLargestHalf)); });
    range = greater(range, max_component(texel.rgb));
  }
  Photo photo = blank_photo(image.width, image.height, {.wide = true, .range = range});
  for (std::size_t index = 0; index < image.texels.size(); ++index) {
    write_pixel(photo, index, image.texels[index].rgb / range, image.texels[index].alpha);
  }
  photo.has_alpha = any_transparent(photo);
  return photo;
}

DepthMap depths_in_red(const LinearImage& image) {
  DepthMap map{image.width, image.height, std::vector<float>(image.texels.size())};
  std::ranges::transform(image.texels, map.depths.begin(),
                         [](const Texel& texel) { return texel.rgb.x; });
  return map;
}

}  // namespace hashlight
