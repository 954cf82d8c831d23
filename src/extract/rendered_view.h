#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "camera/lens.h"
#include "extract/region.h"

namespace hashlight {

/// What fusion and painting keep of a rendered `DepthMap`, in a region's frame: five bytes a pixel.
class RenderedView {
 public:
  static constexpr float kNothing = std::numeric_limits<float>::infinity();

  RenderedView(const Camera& camera, const Region& region, DepthMap map, float photo_zoom = 1);

  const Camera& camera() const { return camera_; }
  const Pinhole& pinhole() const { return pinhole_; }
  /// How many times finer than its own the pixels of the photos were.
  float photo_zoom() const { return photo_zoom_; }
  const std::vector<float>& depths() const { return depths_; }
  float depth(int pixel) const { return depths_[pixel]; }
  /// The cosine between the ray and the surface's normal, but never 0.
  float facing(int pixel) const { return static_cast<float>(facings_[pixel]) * (1.0F / 255); }
  /// Whether all of a ball is surely behind the surface.
  bool hides(const Ball& ball) const;

  /// In cells, and `kNothing` where the ray meets nothing.
  void set_depths(std::vector<float> depths);
  /// The pixel then hides all that is on its ray, so it has no say in any surface.
  void forget(int pixel) { depths_[pixel] = 0; }

  /// Calls `visit(point)` for each pixel of a row that meets the surface.
  template <typename Visit>
  void each_point(int y, const Visit& visit) const {
    for (int x = 0; x < pinhole_.width; ++x) {
      const float z = depth(y * pinhole_.width + x);
      if (z != kNothing && z != 0) visit(pinhole_.position + pinhole_.ray(x, y) * z);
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
