#pragma once

#include "hashlight/camera.h"
#include "math/scalar.h"

namespace hashlight {

/// A pinhole camera as the linear map that loops over many points want.
struct Pinhole {
  int width = 0, height = 0;
  float focal = 1;
  Vec3 position;
  Mat3 to_picture;  ///< From an offset to (x·depth, y·depth, depth), for the pixel (x, y).
  Mat3 to_ray;      ///< The inverse.

  Pinhole() = default;
  /// Ignores any distortion.
  Pinhole(const Intrinsics& k, const Mat3& rotation, Vec3 place)
      : width(k.width),
        height(k.height),
        focal(k.fy),
        position(place),
        to_picture(Mat3{{k.fx, 0, 0}, {0, -k.fy, 0}, {-k.cx, -k.cy, -1}} * transpose(rotation)),
        to_ray(rotation *
               Mat3{{1 / k.fx, 0, 0}, {0, -1 / k.fy, 0}, {-k.cx / k.fx, k.cy / k.fy, -1}}) {}

  /// The pixel as x and y, and the depth as z. The pixel means nothing unless the depth is
  /// positive.
  Vec3 project(Vec3 point) const { return divided(to_picture * (point - position)); }
  static Vec3 divided(Vec3 scaled) {
    const float inverse = 1 / scaled.z;
    return {scaled.x * inverse, scaled.y * inverse, scaled.z};
  }
  /// Through a pixel's centre, to the depth 1.
  Vec3 ray(int x, int y) const { return to_ray * Vec3{x + 0.5F, y + 0.5F, 1}; }

  /// The index of the pixel that shows a projected point, or −1.
  int pixel_at(Vec3 seen) const {
    const float x = lesser(greater(0.0F, seen.x), static_cast<float>(width) - 0.01F);
    const float y = lesser(greater(0.0F, seen.y), static_cast<float>(height) - 0.01F);
    const float beyond = std::abs(seen.x - x) + std::abs(seen.y - y) + (seen.z > 0 ? 0.0F : 1.0F);
    const int pixel = static_cast<int>(y) * width + static_cast<int>(x);
    return beyond == 0 ? pixel : -1;
  }
};

}  // namespace hashlight
