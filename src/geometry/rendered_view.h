#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "geometry/region.h"
#include "scene/lens.h"

namespace hashlight {

/// A pinhole camera in a region's frame, as the linear map that loops over many points want.
struct Pinhole {
  int width = 0, height = 0;
  float focal = 1;
  Vec3 position;
  Mat3 to_picture;  ///< From an offset to (x·depth, y·depth, depth), for the pixel (x, y).
  Mat3 to_ray;      ///< The inverse.

  Pinhole() = default;
  Pinhole(const Camera& camera, const Region& region);

  /// The pixel as x and y, and the depth as z. The pixel means nothing unless the depth is
  /// positive.
  Vec3 project(Vec3 point) const { return divided(to_picture * (point - position)); }
  static Vec3 divided(Vec3 scaled) {
    const float inverse = 1 / scaled.z;
    return {scaled.x * inverse, scaled.y * inverse, scaled.z};
  }
  /// Through a pixel's centre, to the depth 1.
  Vec3 ray(int x, int y) const { return to_ray * (Vec3i{x, y, 1}.as<float>() + Vec3{0.5F, 0.5F}); }

  /// The index of the pixel that shows a projected point, or −1.
  int pixel_at(Vec3 seen) const {
    const float x = lesser(greater(0.0F, seen.x), static_cast<float>(width) - 0.01F);
    const float y = lesser(greater(0.0F, seen.y), static_cast<float>(height) - 0.01F);
    const float beyond = std::abs(seen.x - x) + std::abs(seen.y - y) + (seen.z > 0 ? 0.0F : 1.0F);
    const int pixel = static_cast<int>(y) * width + static_cast<int>(x);
    return beyond == 0 ? pixel : -1;
  }
};

/// What fusion and painting keep of a rendered `DepthMap`, in a region's frame: five bytes a pixel.
class RenderedView {
 public:
  static constexpr float kNothing = std::numeric_limits<float>::infinity();

  RenderedView(const Camera& camera, const Region& region, DepthMap map, float photo_zoom = 1);

  const Camera& camera() const { return camera_; }
  const Pinhole& pinhole() const { return pinhole_; }
  /// How many times finer than its own the pixels of the photos were.
  float photo_zoom() const { return photo_zoom_; }
  float depth(int pixel) const { return depths_[pixel]; }
  /// The cosine between the ray and the surface's normal, but never 0.
  float facing(int pixel) const { return static_cast<float>(facings_[pixel]) * (1.0F / 255); }
  /// Whether all of a ball is surely behind the surface.
  bool hides(const Ball& ball) const;

  /// Calls `visit(point)` for each pixel of a row that meets the surface.
  template <typename Visit>
  void each_point(int y, const Visit& visit) const {
    for (int x = 0; x < pinhole_.width; ++x) {
      const float z = depth(y * pinhole_.width + x);
      if (z != kNothing) visit(pinhole_.position + pinhole_.ray(x, y) * z);
    }
  }

 private:
  static constexpr int kTile = 8;

  float measure_facing(int x, int y) const;

  Camera camera_;
  Pinhole pinhole_;
  float photo_zoom_;
  std::vector<float> depths_;
  std::vector<std::uint8_t> facings_;
  int tiles_across_;
  std::vector<float> farthest_;  ///< For each tile.
};

}  // namespace hashlight
