// Lens models: the map between pixels and rays in camera space (x right, y up, looking along −z).
// A lens first *flattens* a direction onto an ideal image plane (x right, y down), then *distorts*
// that plane.
#pragma once

#include "hashlight/camera.h"
#include "math/scalar.h"

namespace hashlight {

/// Whether the lens can see points beside and behind the camera.
HL_HOST_DEVICE bool sees_sideways(const Lens& lens) {
  return lens.model >= LensModel::kFisheye && lens.model <= LensModel::kEqualArea;
}

namespace lens_detail {

/// Moves `p` along its radius, from r to `radius(r)`.
template <typename Radius>
HL_HOST_DEVICE Vec2 with_radius(Vec2 p, Radius radius) {
  const float r = length(p);
  return r > 0 ? p * (radius(r) / r) : p;
}

/// The p for which `map(p)` is `target`, by Newton's method. The Jacobian comes from differences,
/// so that each lens is written only once.
template <typename Map>
HL_HOST_DEVICE Vec2 invert(Map map, Vec2 target) {
  constexpr float kNudge = 1.0F / 1024;
  Vec2 p = target;
  for (int iteration = 0; iteration < 16; ++iteration) {
    const Vec2 at = map(p);
    const Vec2 right = map({p.x + kNudge, p.y});
    const Vec2 below = map({p.x, p.y + kNudge});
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

/// The tangential and thin-prism terms.
HL_HOST_DEVICE Vec2 decentering(const Lens& lens, Vec2 p) {
  const float r2 = p.x * p.x + p.y * p.y;
  return {2 * lens.p1 * p.x * p.y + lens.p2 * (r2 + 2 * p.x * p.x) + r2 * (lens.s1 + r2 * lens.s2),
          2 * lens.p2 * p.x * p.y + lens.p1 * (r2 + 2 * p.y * p.y) + r2 * (lens.s3 + r2 * lens.s4)};
}

HL_HOST_DEVICE bool has_polynomial(const Lens& lens) {
  return lens.model == LensModel::kOpenCv || lens.model == LensModel::kFisheye ||
         lens.model == LensModel::kFisheye624;
}

HL_HOST_DEVICE Vec2 polynomial(const Lens& lens, Vec2 p) {
  const float r2 = p.x * p.x + p.y * p.y;
  const float low = 1 + r2 * (lens.k1 + r2 * (lens.k2 + r2 * lens.k3));
  const float high = r2 * (lens.k4 + r2 * (lens.k5 + r2 * lens.k6));
  const Vec2 radial =
      p * (lens.model == LensModel::kOpenCv ? low / (1 + high) : low + r2 * r2 * r2 * high);
  const Vec2 shift = decentering(lens, lens.model == LensModel::kFisheye624 ? radial : p);
  return {radial.x + shift.x, radial.y + shift.y};
}

/// Unlike the other polynomials, this one leads from the picture to the ideal plane.
HL_HOST_DEVICE Vec2 f_theta(const Lens& lens, Vec2 p) {
  return with_radius(p, [&](float r) {
    return lens.k0 + r * (lens.k1 + r * (lens.k2 + r * (lens.k3 + r * lens.k4)));
  });
}

}  // namespace lens_detail

HL_HOST_DEVICE Vec2 distort(const Lens& lens, Vec2 ideal) {
  using namespace lens_detail;
  if (has_polynomial(lens)) return polynomial(lens, ideal);
  if (lens.model != LensModel::kFTheta) return ideal;
  return invert([&](Vec2 p) { return f_theta(lens, p); }, ideal);
}

HL_HOST_DEVICE Vec2 undistort(const Lens& lens, Vec2 seen) {
  using namespace lens_detail;
  if (has_polynomial(lens)) return invert([&](Vec2 p) { return polynomial(lens, p); }, seen);
  return lens.model == LensModel::kFTheta ? f_theta(lens, seen) : seen;
}

/// Where a point is on the ideal plane. It must be in front, unless the lens `sees_sideways`.
HL_HOST_DEVICE Vec2 flatten(const Lens& lens, Vec3 point) {
  using lens_detail::with_radius;
  const Vec2 across{point.x, -point.y};
  const float ahead = -point.z;
  switch (lens.model) {
    case LensModel::kOrthographic:
      return across;
    case LensModel::kFieldOfView:
      return with_radius(across, [&](float r) {
        return std::atan2(2 * r * std::tan(lens.omega / 2), ahead) / lens.omega;
      });
    case LensModel::kPanorama:
      return {std::atan2(across.x, ahead), std::atan2(across.y, length(Vec2{across.x, ahead}))};
    case LensModel::kEqualArea:
      return {std::atan2(across.x, ahead), across.y / length(point)};
    default:
      if (!sees_sideways(lens)) return across * (1 / ahead);
      return with_radius(across, [&](float r) { return std::atan2(r, ahead); });
  }
}

/// The unit direction for a point of the ideal plane; zero past the edge of what the lens shows.
HL_HOST_DEVICE Vec3 unflatten(const Lens& lens, Vec2 p) {
  using lens_detail::with_radius;
  const auto direction = [](Vec2 across, float ahead) {
    return normalize(Vec3{across.x, -across.y, -ahead});
  };
  const auto on_globe = [&](float sine, float cosine) {
    return direction({std::sin(p.x) * cosine, sine}, std::cos(p.x) * cosine);
  };
  const auto off_axis = [&](float angle, float squeeze) {
    if (angle > kPi) return Vec3{};
    return direction(with_radius(p, [&](float) { return std::sin(angle); }),
                     std::cos(angle) * squeeze);
  };
  switch (lens.model) {
    case LensModel::kOrthographic:
      return {0, 0, -1};
    case LensModel::kFieldOfView:
      return off_axis(length(p) * lens.omega, 2 * std::tan(lens.omega / 2));
    case LensModel::kPanorama:
      return std::abs(p.y) > kPi / 2 ? Vec3{} : on_globe(std::sin(p.y), std::cos(p.y));
    case LensModel::kEqualArea:
      return std::abs(p.y) > 1 ? Vec3{} : on_globe(p.y, std::sqrt(1 - p.y * p.y));
    default:
      return sees_sideways(lens) ? off_axis(length(p), 1) : direction(p, 1);
  }
}

HL_HOST_DEVICE Vec2 to_pixel(const Intrinsics& camera, Vec2 p) {
  return {p.x * camera.fx + camera.cx, p.y * camera.fy + camera.cy};
}
HL_HOST_DEVICE Vec2 from_pixel(const Intrinsics& camera, Vec2 pixel) {
  return {(pixel.x - camera.cx) / camera.fx, (pixel.y - camera.cy) / camera.fy};
}

/// The unit direction that the camera sees at `pixel`, or zero if it sees nothing there.
HL_HOST_DEVICE Vec3 unproject(const Intrinsics& camera, Vec2 pixel) {
  return unflatten(camera.lens, undistort(camera.lens, from_pixel(camera, pixel)));
}

/// Where the ray of `pixel` starts: at the camera's centre, unless the lens is orthographic.
HL_HOST_DEVICE Vec3 ray_start(const Intrinsics& camera, Vec2 pixel) {
  if (camera.lens.model != LensModel::kOrthographic) return {};
  const Vec2 p = from_pixel(camera, pixel);
  return {p.x, -p.y, 0};
}

/// The pixel that shows a camera-space point.
HL_HOST_DEVICE Vec2 project(const Intrinsics& camera, Vec3 point) {
  return to_pixel(camera, distort(camera.lens, flatten(camera.lens, point)));
}

/// How deep a camera-space point lies, as `SurfaceMap::depths` measures it.
HL_HOST_DEVICE float depth_of(const Lens& lens, Vec3 point) {
  return sees_sideways(lens) ? length(point) : -point.z;
}

}  // namespace hashlight
