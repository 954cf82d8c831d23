#include "image/retouch.h"

#include <algorithm>
#include <vector>

#include "image/each_pixel.h"
#include "image/photo.h"
#include "image/pixel.h"
#include "image/srgb.h"

namespace hashlight {
namespace {

/// Calls `visit(index, x, y)` for each pixel.
template <typename Visit>
void for_each_pixel(const Photo& photo, Visit visit) {
  std::size_t index = 0;
  for (int y = 0; y < photo.height; ++y) {
    for (int x = 0; x < photo.width; ++x) visit(index++, x, y);
  }
}

/// Calls `visit(index, value)` for each pixel of `photo`, with the pixel of `layer` that covers it.
template <typename Visit>
void overlay(const Photo& photo, const Photo& layer, Visit visit) {
  check_covers(layer.width, layer.height, photo);
  for_each_pixel(photo, [&](std::size_t index, int x, int y) {
    visit(index, layer.at(nearest_pixel(x, photo.width, layer.width),
                          nearest_pixel(y, photo.height, layer.height)));
  });
}

void make_empty(Photo& photo, float grey) {
  constexpr float kHalfStep = 0.5F / 255;
  for_each_pixel(photo, [&](std::size_t index, int x, int y) {
    const Vec3 color = photo.at(x, y).rgb;
    if (min_component(color) > grey - kHalfStep && max_component(color) < grey + kHalfStep) {
      write_alpha(photo, index, 0);
    }
  });
  photo.has_alpha = any_transparent(photo);
}

/// Pushes each pixel's linear colour away from that of its four neighbours.
void sharpen(Photo& photo, float amount) {
  const Photo before = photo;
  const auto light = [&](int x, int y) {
    const Rgba pixel = before.at(clamp(x, 0, photo.width - 1), clamp(y, 0, photo.height - 1));
    return pixel.alpha > 0 ? each(pixel.rgb / pixel.alpha, srgb_to_linear) * pixel.alpha : Vec3{};
  };
  const auto sharpen_pixel = [&](std::size_t index, int x, int y) {
    const float alpha = before.at(x, y).alpha;
    if (alpha == 0) return;
    const Vec3 around = light(x - 1, y) + light(x + 1, y) + light(x, y - 1) + light(x, y + 1);
    const Vec3 sharp = light(x, y) * (1 + 4 * amount) - around * amount;
    write_pixel(photo, index, each(sharp / alpha, linear_to_srgb) / photo.format.range, alpha);
  };
  each_pixel(photo, [&](Vec2 center, std::size_t index) {
    sharpen_pixel(index, static_cast<int>(center.x), static_cast<int>(center.y));
  });
}

}  // namespace

void retouch(Photo& photo, const Retouching& retouching) {
  if (retouching.white_is_empty) make_empty(photo, 1);
  if (retouching.black_is_empty) make_empty(photo, 0);
  if (retouching.sharpen > 0) sharpen(photo, retouching.sharpen);
}

void replace_alpha(Photo& photo, const Photo& image) {
  overlay(photo, image, [&](std::size_t index, Rgba value) {
    write_alpha(photo, index, srgb_to_linear(value.rgb.x));
  });
  photo.has_alpha = any_transparent(photo);
}

float white_of(const Photo& mask) {
  float white = 0;
  for_each_pixel(mask, [&](std::size_t, int x, int y) {
    white = std::max(white, max_component(mask.at(x, y).rgb));
  });
  return white;
}

void cut_out(Photo& photo, const Photo& mask) {
  constexpr float kNoise = 0.05F;  // What JPEG adds to black and takes from white.
  const float white = std::max(white_of(mask), 1e-6F);
  overlay(photo, mask, [&](std::size_t index, Rgba value) {
    const float share = (max_component(value.rgb) / white - kNoise) / (1 - 2 * kNoise);
    if (share >= 1) return;
    write_alpha(photo, index, share * read_pixel(photo.bytes.data(), photo.format, index).alpha);
  });
  photo.has_alpha = any_transparent(photo);
}

void apply_mask(Photo& photo, const Photo& mask, MaskPolarity polarity) {
  // Halfway to white suits JPEG's noisy masks too.
  const float threshold = polarity == MaskPolarity::kBlackIsIgnored ? white_of(mask) / 2 : 0;
  overlay(photo, mask, [&](std::size_t index, Rgba value) {
    const bool black = max_component(value.rgb) <= threshold;
    if (black == (polarity == MaskPolarity::kBlackIsIgnored)) write_masked(photo, index);
  });
  photo.has_alpha = photo.has_alpha && any_transparent(photo);
}

void mask_outside_circle(Photo& photo, double radius) {
  for_each_pixel(photo, [&](std::size_t index, int x, int y) {
    const Vec3d from_middle{x + 0.5 - photo.width / 2.0, y + 0.5 - photo.height / 2.0, 0};
    if (length(from_middle) > radius * photo.width) write_masked(photo, index);
  });
  photo.has_alpha = photo.has_alpha && any_transparent(photo);
}

}  // namespace hashlight
