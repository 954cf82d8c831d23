#include "extract/rendered_view.h"

#include "device/parallel.h"
#include "image/photo.h"

namespace hashlight {

RenderedView::RenderedView(const Camera& camera, const Region& region, DepthMap map,
                           float photo_zoom)
    : camera_(camera),
      pinhole_(region.pinhole(camera)),
      photo_zoom_(photo_zoom),
      tiles_across_(divide_up(map.width, kTile)) {
  const auto cells_per_unit = static_cast<float>(1 / region.cell);
  for (float& depth : map.depths) depth = depth > 0 ? depth * cells_per_unit : kNothing;
  set_depths(std::move(map.depths));
}

void RenderedView::set_depths(std::vector<float> depths) {
  const int width = pinhole_.width;
  depths_ = std::move(depths);
  facings_.assign(depths_.size(), 255);
  farthest_.assign(std::size_t{1} * tiles_across_ * divide_up(pinhole_.height, kTile), 0);
  parallel_for(pinhole_.height, kTile, [&](std::size_t y) {  // So a tile has one thread.
    for (int x = 0; x < width; ++x) {
      const float depth = depths_[y * width + x];
      float& farthest = farthest_[y / kTile * tiles_across_ + x / kTile];
      farthest = greater(farthest, depth);
      if (depth == kNothing) continue;
      facings_[y * width + x] = quantize<std::uint8_t>(measure_facing(x, static_cast<int>(y)));
    }
  });
}

/// On a plane, the inverse of the depth is linear in the pixel, so its slopes give the normal.
float RenderedView::measure_facing(int x, int y) const {
  constexpr float kLeastFacing = 0.1F;
  const int pixel = y * pinhole_.width + x;
  const auto slope = [&](int step, bool has_before, bool has_after) {
    const float before = 1 - (has_before ? depth(pixel) / depth(pixel - step) : 0);
    const float after = (has_after ? depth(pixel) / depth(pixel + step) : 0) - 1;
    // The gentler side counts for more, so one across an edge counts for almost nothing.
    return before * after * (before + after) / (square(before) + square(after) + 1e-20F);
  };
  const float across = slope(1, x > 0, x + 1 < pinhole_.width);
  const float down = slope(pinhole_.width, y > 0, y + 1 < pinhole_.height);
  // Its dot product with the ray is 1.
  const Vec3 normal = transpose(pinhole_.to_picture) *
                      Vec3{across, down, 1 - across * (x + 0.5F) - down * (y + 0.5F)};
  return greater(kLeastFacing, 1 / (length(normal) * length(pinhole_.ray(x, y))));
}

bool RenderedView::hides(const Ball& ball) const {
  const Vec3 seen = pinhole_.project(ball.center);
  const float nearest = seen.z - ball.radius;
  if (nearest <= ball.radius) return false;
  const float reach = 1.25F * ball.radius * pinhole_.focal / nearest;  // Wider off the axis.
  const Vec3 low = seen - Vec3{reach, reach};
  const Vec3 high = seen + Vec3{reach, reach};
  if (pinhole_.pixel_at(low) < 0 || pinhole_.pixel_at(high) < 0) return false;
  for (int y = static_cast<int>(low.y) / kTile; y <= static_cast<int>(high.y) / kTile; ++y) {
    for (int x = static_cast<int>(low.x) / kTile; x <= static_cast<int>(high.x) / kTile; ++x) {
      if (farthest_[y * tiles_across_ + x] >= nearest) return false;
    }
  }
  return true;
}

}  // namespace hashlight
