// The photos that an asset is fitted to, as the device sees them.
#pragma once

#include "camera/ray.h"
#include "image/pixel.h"
#include "math/random.h"

namespace hashlight::fitting {

struct PhotoView {
  RayCamera camera;
  const std::uint8_t* bytes = nullptr;
  PixelFormat format;
  bool is_cut_out = false;  ///< Its alpha is the subject's outline, and it shows no background.

  HL_HOST_DEVICE std::size_t index_of(int x, int y) const {
    return std::size_t{1} * y * camera.intrinsics.width + x;
  }

  /// Interpolated between the pixels' centres. It is negative where the photo does not tell.
  HL_HOST_DEVICE float alpha_at(Vec3 point) const {
    const Intrinsics& lens = camera.intrinsics;
    const Vec3 local = transpose(camera.rotation) * (point - camera.position);
    if (!is_cut_out || !(depth_of(lens.lens, local) > 0)) return -1;
    const Vec2 at = project(lens, local);
    const float left = std::floor(at.x - 0.5F), top = std::floor(at.y - 0.5F);
    if (!(left >= 0 && left < static_cast<float>(lens.width - 1) && top >= 0 &&
          top < static_cast<float>(lens.height - 1))) {
      return -1;
    }
    float alphas[4];
    for (int i = 0; i < 4; ++i) {
      const std::size_t index =
          index_of(static_cast<int>(left) + i % 2, static_cast<int>(top) + i / 2);
      if (is_masked(bytes, format, index)) return -1;
      alphas[i] = read_pixel(bytes, format, index).alpha;
    }
    const float across = at.x - 0.5F - left;
    return mix(mix(alphas[0], alphas[1], across), mix(alphas[2], alphas[3], across),
               at.y - 0.5F - top);
  }
};

struct PhotoPixel {
  const PhotoView* photo = nullptr;  ///< Null for none.
  Vec2 corner;
  Vec3 color;  ///< In sRGB.
};

struct PhotoSet {
  const PhotoView* photos = nullptr;
  std::uint32_t count = 0;

  HL_HOST_DEVICE const PhotoView& any(Random& random) const { return photos[random.below(count)]; }

  /// An opaque pixel of any photo, unless a few tries find none.
  HL_HOST_DEVICE PhotoPixel draw(Random random) const {
    constexpr int kTries = 12;
    constexpr float kOpaque = 0.99F;
    for (int i = 0; i < kTries; ++i) {
      const PhotoView& photo = any(random);
      const auto x = static_cast<int>(random.below(photo.camera.intrinsics.width));
      const auto y = static_cast<int>(random.below(photo.camera.intrinsics.height));
      const Rgba pixel = read_pixel(photo.bytes, photo.format, photo.index_of(x, y));
      if (pixel.alpha > kOpaque) {
        return {&photo, {static_cast<float>(x), static_cast<float>(y)}, pixel.rgb / pixel.alpha};
      }
    }
    return {};
  }
};

}  // namespace hashlight::fitting
