#include "camera/checks.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "camera/lens_names.h"
#include "core/fail.h"

namespace hashlight {
namespace {

bool spans_space(const Mat3d& axes) {
  return is_usable_point(axes.x) && is_usable_point(axes.y) && is_usable_point(axes.z) &&
         std::abs(dot(cross(axes.x, axes.y), axes.z)) > 1e-12;
}

void check_intrinsics(const Intrinsics& k) {
  for (const float focal : {k.fx, k.fy}) {
    if (!(std::abs(focal) > 1e-9F && std::isfinite(focal))) {
      fail("the camera has a focal length of {}; set fx and fy, in pixels", focal);
    }
  }
  if (static_cast<std::size_t>(k.lens.model) >= std::size(kLensModels)) {
    fail("the camera has no lens model {}; use a LensModel", static_cast<int>(k.lens.model));
  }
  const auto is_finite = [&](const LensCoefficient& c) { return std::isfinite(k.lens.*c.value); };
  if (!std::isfinite(k.cx + k.cy) ||
      !std::ranges::all_of(coefficients_of(k.lens.model), is_finite)) {
    fail("the camera's principal point or a lens coefficient is not finite; correct it");
  }
}

}  // namespace

void check_pose(const Pose& pose) {
  if (!spans_space(pose.rotation)) {
    fail("the camera's rotation is singular or not finite; give it three unit axes");
  }
  if (!is_usable_point(pose.position)) fail("the camera's position is out of range; correct it");
}

void check_camera(const Camera& camera, int max_side) {
  const Intrinsics& k = camera.intrinsics;
  if (std::min(k.width, k.height) < 1 || std::max(k.width, k.height) > max_side) {
    fail("cannot render {}x{} pixels; each side must be from 1 to {}", k.width, k.height, max_side);
  }
  check_intrinsics(k);
  check_pose(camera.pose);
  if (!camera.motion) return;
  check_pose(camera.motion->end);
  const auto [start, across, down, open] = camera.motion->shutter;
  if (!std::isfinite(start + across + down + open)) {
    fail("the camera's shutter times are not finite; correct them");
  }
}

void check_framing(const Framing& framing) {
  constexpr int kLargestExtent = 128;
  if (!std::has_single_bit(static_cast<unsigned>(framing.extent)) || framing.extent < 1 ||
      framing.extent > kLargestExtent) {
    fail("the framing has an extent of {}; use a power of two up to {}", framing.extent,
         kLargestExtent);
  }
  if (!(framing.scale > 0 && std::isfinite(framing.scale)) || !spans_space(framing.rotation) ||
      !is_usable_point(framing.offset) || !std::isnormal(length(framing.up))) {
    fail("the framing is singular or not finite; check its scale, rotation, offset and up");
  }
}

void check_crop(const CropBox& crop) {
  if (!std::isfinite(length(crop.center) + length(crop.size)) || !spans_space(crop.axes) ||
      std::min({crop.size.x, crop.size.y, crop.size.z}) < 0) {
    fail("the crop box is not a box; give it a finite centre, sides of 0 or more and unit axes");
  }
}

}  // namespace hashlight
