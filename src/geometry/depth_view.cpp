#include "geometry/depth_view.h"

#include "geometry/parallel.h"
#include "scene/photo.h"

namespace hashlight {

Pinhole::Pinhole(const Camera& camera, const Region& region)
    : width(camera.intrinsics.width),
      height(camera.intrinsics.height),
      focal(camera.intrinsics.fy),
      position(region.from_dataset(camera.pose.position)) {
  const Intrinsics& k = camera.intrinsics;
  const Mat3 rotation = (transpose(region.axes) * camera.pose.rotation).as<float>();
  to_picture = Mat3{{k.fx, 0, 0}, {0, -k.fy, 0}, {-k.cx, -k.cy, -1}} * transpose(rotation);
  to_ray = rotation * Mat3{{1 / k.fx, 0, 0}, {0, -1 / k.fy, 0}, {-k.cx / k.fx, k.cy / k.fy, -1}};
}

DepthView::DepthView(const Camera& camera, const Region& region, const SurfaceMap& map,
                     float photo_zoom)
    : camera_(camera),
      pinhole_(camera, region),
      photo_zoom_(photo_zoom),
      depths_(map.depths.size(), kNothing),
      facings_(map.depths.size(), 255),
      tiles_across_(divide_up(map.width, kTile)),
      farthest_(std::size_t{1} * tiles_across_ * divide_up(map.height, kTile)) {
  constexpr float kLeastFacing = 0.1F;
  const Mat3 to_region = transpose(region.axes).as<float>();
  const auto cells_per_unit = static_cast<float>(1 / region.cell);
  parallel_for(map.height, kTile, [&](std::size_t row) {  // So a tile has one thread.
    const auto y = static_cast<int>(row);
    for (int x = 0; x < map.width; ++x) {
      const int pixel = y * map.width + x;
      if (map.depths[pixel] > 0) {
        depths_[pixel] = map.depths[pixel] * cells_per_unit;
        const float cosine = -dot(to_region * map.normals[pixel], normalize(pinhole_.ray(x, y)));
        facings_[pixel] = quantize<std::uint8_t>(greater(kLeastFacing, cosine));
      }
      float& farthest = farthest_[y / kTile * tiles_across_ + x / kTile];
      farthest = greater(farthest, depths_[pixel]);
    }
  });
}

bool DepthView::hides(const Ball& ball) const {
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
