#include "splats/model/view.h"

namespace hashlight::splats {

SplatView SplatView::of(const Camera& camera, float near, int degree, float instant) {
  constexpr float kMargin = 1.3F;
  const Intrinsics& k = camera.intrinsics;
  const Vec2 size{static_cast<float>(k.width), static_cast<float>(k.height)};
  Vec2 reach;
  for (const float x : {0.0F, 0.5F, 1.0F}) {
    for (const float y : {0.0F, 0.5F, 1.0F}) {
      const Vec2 ideal = undistort(k.lens, from_pixel(k, {x * size.x, y * size.y})) * kMargin;
      reach = {greater(reach.x, std::abs(ideal.x)), greater(reach.y, std::abs(ideal.y))};
    }
  }
  const RayCamera placed = RayCamera::from(camera, Framing{});
  const auto axis = [&](Vec3 way) { return placed.to_model({{}, way}, size * 0.5F, instant); };
  const Ray back = axis({0, 0, 1});
  return {.intrinsics = k,
          .rotation = {axis({1, 0, 0}).direction, axis({0, 1, 0}).direction, back.direction},
          .position = back.origin,
          .near = near,
          .reach = reach,
          .degree = degree};
}

}  // namespace hashlight::splats
