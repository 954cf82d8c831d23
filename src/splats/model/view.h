// A camera as splats see it: a map from space to pixels that is linear around each splat (Zwicker
// et al., "EWA Splatting", 2002).
#pragma once

#include "camera/ray.h"

namespace hashlight::splats {

/// The pixel that shows a point, and how it moves with that point.
struct Linearized {
  Vec2 pixel;
  Vec3 along_x, along_y;  ///< The rows of the Jacobian, in camera space.
};

/// Everything that decides a picture. Camera space has x right and y up, and looks along −z.
struct SplatView {
  Intrinsics intrinsics;
  Mat3 rotation;  ///< From camera space to the dataset's.
  Vec3 position;
  float near = 0;  ///< Splats whose centres are no deeper than this are left out.
  /// How far from the axis, on the ideal image plane, the Jacobian is trusted.
  Vec2 reach;
  RayBox crop;
  int degree = 0;  ///< The splats' harmonics above it are zero.
  float min_transmittance = 0;

  /// A moving camera is taken as it stands at the share `instant` of its middle pixel's exposure.
  static SplatView of(const Camera& camera, float near, int degree, float instant = 0.5F);

  HL_HOST_DEVICE int pixels() const { return intrinsics.width * intrinsics.height; }
  HL_HOST_DEVICE Vec3 to_camera(Vec3 point) const {
    return transpose(rotation) * (point - position);
  }
  HL_HOST_DEVICE bool keeps(Vec3 point) const {
    const Vec3 local = crop.to_axes * (point - crop.center);
    return min_component(crop.half_size - each(local, [](float v) { return std::abs(v); })) >= 0;
  }
  /// The length that a pixel covers at a camera-space point.
  HL_HOST_DEVICE float pixel_size(Vec3 point) const {
    const bool parallel = intrinsics.lens.model == LensModel::kOrthographic;
    return (parallel ? 1 : length(point)) / intrinsics.fy;
  }

  /// Returns false if the lens does not show the camera-space point.
  HL_HOST_DEVICE bool linearize(Vec3 point, Linearized& out) const {
    if (intrinsics.lens.model != LensModel::kPinhole) return linearize_any_lens(point, out);
    const float inverse = -1 / point.z;
    const Vec2 ideal{point.x * inverse, -point.y * inverse};
    out = {to_pixel(intrinsics, ideal),
           Vec3{1, 0, clamp(ideal.x, -reach.x, reach.x)} * (intrinsics.fx * inverse),
           Vec3{0, -1, clamp(ideal.y, -reach.y, reach.y)} * (intrinsics.fy * inverse)};
    return true;
  }

  /// Carries the gradient `d` of a linearisation back to its point. For lenses other than a
  /// pinhole, it takes the Jacobian to change with the distance alone.
  HL_HOST_DEVICE Vec3 linearize_backward(Vec3 point, const Linearized& at,
                                         const Linearized& d) const {
    const float d_size = dot(d.along_x, at.along_x) + dot(d.along_y, at.along_y);
    if (intrinsics.lens.model != LensModel::kPinhole) {
      const Vec3 moved = at.along_x * d.pixel.x + at.along_y * d.pixel.y;
      if (intrinsics.lens.model == LensModel::kOrthographic) return moved;
      return moved - point * (d_size / dot(point, point));
    }
    const float inverse = -1 / point.z;
    const Vec2 ideal{point.x * inverse, -point.y * inverse};
    const float d_x =
        intrinsics.fx * (d.pixel.x + (std::abs(ideal.x) < reach.x ? d.along_x.z * inverse : 0));
    const float d_y =
        intrinsics.fy * (d.pixel.y + (std::abs(ideal.y) < reach.y ? d.along_y.z * inverse : 0));
    return Vec3{d_x, -d_y, d_x * ideal.x + d_y * ideal.y + d_size} * inverse;
  }

 private:
  /// Takes central differences, so that each lens is written only once.
  HL_HOST_DEVICE bool linearize_any_lens(Vec3 point, Linearized& out) const {
    if (length(flatten(intrinsics.lens, point)) > length(reach)) return false;
    const float nudge = length(point) / 256;
    out = {project(intrinsics, point), {}, {}};
    for (int probe = 0; probe < 6; ++probe) {
      const float sign = probe < 3 ? 1.0F : -1.0F;
      const Vec3 way{probe % 3 == 0 ? sign : 0, probe % 3 == 1 ? sign : 0,
                     probe % 3 == 2 ? sign : 0};
      const Vec2 seen = project(intrinsics, point + way * nudge);
      out.along_x += way * ((seen.x - out.pixel.x) / (2 * nudge));
      out.along_y += way * ((seen.y - out.pixel.y) / (2 * nudge));
    }
    // The picture is mirrored where a lens's polynomial folds back, and across a panorama's seam.
    const Vec3 ahead = sees_sideways(intrinsics.lens) ? point : Vec3{0, 0, -1};
    return dot(cross(out.along_x, out.along_y), ahead) > 0;
  }
};

}  // namespace hashlight::splats
