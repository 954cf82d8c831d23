// Lens models: the map between pixels and camera-space directions (x right, y up, looking along
// −z).
#pragma once

#include "core/math.h"
#include "hashlight/camera.h"

namespace hashlight {

/// Where the lens puts a point of the ideal image plane (x right, y down, at distance 1).
HL_HOST_DEVICE Vec2 distort(const Lens& lens, Vec2 p) {
  if (lens.model == LensModel::kPinhole) return p;
  const float r2 = p.x * p.x + p.y * p.y;
  const float radial = 1 + r2 * (lens.k1 + r2 * (lens.k2 + r2 * lens.k3));
  return {p.x * radial + 2 * lens.p1 * p.x * p.y + lens.p2 * (r2 + 2 * p.x * p.x),
          p.y * radial + 2 * lens.p2 * p.x * p.y + lens.p1 * (r2 + 2 * p.y * p.y)};
}

/// Inverts `distort` by Newton's method. Its Jacobian comes from differences, so that a lens model
/// is written only once.
HL_HOST_DEVICE Vec2 undistort(const Lens& lens, Vec2 target) {
  if (lens.model == LensModel::kPinhole) return target;
  constexpr float kNudge = 1.0F / 1024;
  Vec2 p = target;
  for (int iteration = 0; iteration < 16; ++iteration) {
    const Vec2 at = distort(lens, p);
    const Vec2 right = distort(lens, {p.x + kNudge, p.y});
    const Vec2 below = distort(lens, {p.x, p.y + kNudge});
    const Vec2 dx{right.x - at.x, right.y - at.y};
    const Vec2 dy{below.x - at.x, below.y - at.y};
    const Vec2 miss{at.x - target.x, at.y - target.y};
    const float determinant = dx.x * dy.y - dy.x * dx.y;
    if (!(determinant > 0)) break;  // The polynomial folds back: there is no inverse out here.
    const Vec2 step{(miss.x * dy.y - miss.y * dy.x) * kNudge / determinant,
                    (miss.y * dx.x - miss.x * dx.y) * kNudge / determinant};
    p = {p.x - step.x, p.y - step.y};
    if (step.x * step.x + step.y * step.y < 1e-10F) break;
  }
  return p;
}

/// The unit direction that the camera sees at `pixel`.
HL_HOST_DEVICE Vec3 unproject(const Intrinsics& camera, Vec2 pixel) {
  const Vec2 p = undistort(camera.lens,
                           {(pixel.x - camera.cx) / camera.fx, (pixel.y - camera.cy) / camera.fy});
  return normalize(Vec3{p.x, -p.y, -1});
}

/// The pixel that shows a camera-space point in front of the camera.
HL_HOST_DEVICE Vec2 project(const Intrinsics& camera, Vec3 point) {
  const Vec2 p = distort(camera.lens, {point.x / -point.z, point.y / point.z});
  return {p.x * camera.fx + camera.cx, p.y * camera.fy + camera.cy};
}

}  // namespace hashlight
