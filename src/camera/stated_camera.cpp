#include "camera/stated_camera.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "camera/lens_names.h"
#include "core/fail.h"
#include "image/photo.h"
#include "math/matrix.h"

namespace hashlight {
namespace {

double focal_in_pixels(StatedFocal focal, double side) {
  if (focal.unit == StatedFocal::kPixels) return focal.value;
  if (focal.unit == StatedFocal::kSides) return focal.value * side;
  if (!(focal.value > 0 && focal.value < std::numbers::pi)) {
    fail("a field of view of {:g} radians is impossible; check its unit", focal.value);
  }
  return side / (2 * std::tan(focal.value / 2));
}

/// The bounds are far beyond any real camera, and keep float arithmetic on rays finite.
void check_range(const Intrinsics& camera) {
  constexpr float kLimit = 1e9F;
  for (const float focal : {camera.fx, camera.fy}) {
    if (!(focal > 1e-3F && focal < kLimit)) {
      fail("a focal length of {:g} pixels is out of range; check it and the stated size", focal);
    }
  }
  std::vector values{camera.cx, camera.cy};
  for (const LensCoefficient& coefficient : coefficients_of(camera.lens.model)) {
    values.push_back(camera.lens.*coefficient.value);
  }
  for (const float value : values) {
    if (!(std::abs(value) < kLimit)) {
      fail("{:g} is out of range for a principal point or lens coefficient; correct it", value);
    }
  }
}

}  // namespace

bool has_stated_shape(const StatedIntrinsics& stated, int width, int height) {
  return !stated.width || !stated.height ||
         is_resized(*stated.width, *stated.height, width, height);
}

Intrinsics fit_intrinsics(const StatedIntrinsics& stated, int width, int height, int downscale) {
  const double aspect = static_cast<double>(width) / height;
  const double stated_width = stated.width.value_or(stated.height.value_or(height) * aspect);
  const double stated_height = stated.height.value_or(stated_width / aspect);
  if (!(stated_width > 0 && stated_height > 0)) {
    fail("a stated size of {:g}x{:g} is impossible; correct it", stated_width, stated_height);
  }
  if (!has_stated_shape(stated, width, height) && has_stated_shape(stated, height, width)) {
    fail("the photo is {}x{} but its camera is {:g}x{:g}; turn the photo back or pose it again",
         width, height, stated_width, stated_height);
  }

  const double fx = stated.focal_x ? focal_in_pixels(*stated.focal_x, stated_width)
                                   : focal_in_pixels(stated.focal_y.value(), stated_height);
  const double fy = stated.focal_y ? focal_in_pixels(*stated.focal_y, stated_height) : fx;
  const double scale_x = width / stated_width / downscale;
  const double scale_y = height / stated_height / downscale;
  const Intrinsics camera{width / downscale,
                          height / downscale,
                          static_cast<float>(fx * stated.zoom * scale_x),
                          static_cast<float>(fy * stated.zoom * scale_y),
                          static_cast<float>(stated.cx.value_or(stated_width / 2) * scale_x),
                          static_cast<float>(stated.cy.value_or(stated_height / 2) * scale_y),
                          stated.lens};
  check_range(camera);
  return camera;
}

StatedIntrinsics whole_sphere(LensModel model, std::optional<double> width,
                              std::optional<double> height) {
  const double latitudes = model == LensModel::kPanorama ? std::numbers::pi : 2;
  return {.width = width,
          .height = height,
          .focal_x = StatedFocal{1 / (2 * std::numbers::pi), StatedFocal::kSides},
          .focal_y = StatedFocal{1 / latitudes, StatedFocal::kSides},
          .lens = {model}};
}

Lens simplified(const Lens& lens) {
  const auto is_zero = [&](const LensCoefficient& coefficient) {
    return lens.*coefficient.value == 0;
  };
  const bool perspective =
      lens.model == LensModel::kOpenCv || lens.model == LensModel::kFieldOfView;
  return perspective && std::ranges::all_of(coefficients_of(lens.model), is_zero) ? Lens{} : lens;
}

Pose pose_from_axes(Mat3d axes, Vec3d position) {
  for (Vec3d* axis : {&axes.x, &axes.y, &axes.z}) {
    // Mere rounding is left alone, so that a pose reads back as it was written.
    if (std::abs(length(*axis) - 1) > 1e-3) *axis = normalize(*axis);
  }
  // Unit axes span a unit volume only at right angles. This allows about 5 degrees.
  if (!(std::abs(determinant(axes)) > 0.996)) {
    fail("the pose is singular or sheared; correct it or remove the frame");
  }
  if (!(length(position) < 1e15)) fail("the position is out of range; correct it");
  return {axes, position};
}

}  // namespace hashlight
