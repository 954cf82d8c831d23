#include "scene/import/conventions.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/text.h"
#include "scene/import/lens_fit.h"

namespace hashlight {
namespace {

/// The camera at its stated size, or at a likely one.
Intrinsics likely_intrinsics(const StatedIntrinsics& stated) {
  const auto side = [](std::optional<double> size, std::optional<double> middle) {
    const double pixels = size.value_or(2 * middle.value_or(500));
    return pixels >= 1 && pixels < 1e6 ? static_cast<int>(pixels) : 1000;
  };
  return fit_intrinsics(stated, side(stated.width, stated.cx), side(stated.height, stated.cy), 1);
}

Lens fitted_ratio(const Intrinsics& camera, const BrownTerms& k) {
  const auto stretch = [&](double s) {
    return 1 + s * (k.k1 + s * (k.k2 + s * (k.k3 + s * k.k4)));
  };
  const auto seen = [&](double r) { return r * stretch(r * r); };
  const double corner = std::hypot(std::max(camera.cx, camera.width - camera.cx) / camera.fx,
                                   std::max(camera.cy, camera.height - camera.cy) / camera.fy);
  double reach = corner / 4;
  for (int i = 0; i < 300 && seen(reach) < corner && seen(reach * 1.01) > seen(reach); ++i) {
    reach *= 1.01;
  }

  // Multiplied by its divisor, the ratio is linear in its terms. The last rows restrain the
  // divisor.
  constexpr int kRadii = kFitSamples - 3;
  const auto radius = [&](int i) { return reach * (i + 1) / kRadii; };
  std::array<FitColumn, kFitTerms> columns{};
  FitColumn miss{};
  for (int i = 0; i < kRadii; ++i) {
    const double s = radius(i) * radius(i);
    miss[i] = k.k4 * std::pow(s, 4);
    for (int term = 0; term < 3; ++term) {
      columns[term][i] = std::pow(s, term + 1);
      columns[term + 3][i] = -std::pow(s, term + 1) * stretch(s);
    }
  }
  // A free divisor may reach zero within the photo, so it is held back by various amounts.
  std::array<double, kFitTerms> best{};
  double least_error = INFINITY;
  for (const double restraint : {1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1.0}) {
    for (int term = 3; term < kFitTerms; ++term) columns[term][kRadii + term - 3] = restraint;
    FitColumn left = miss;
    const auto w = least_squares(columns, left);
    double error = 0;
    for (int i = 0; i < kRadii; ++i) {
      const double s = radius(i) * radius(i);
      const double divisor = 1 + s * (w[3] + s * (w[4] + s * w[5]));
      error = divisor > 0.1 ? std::max(error, std::abs(left[i]) * radius(i) / divisor) : INFINITY;
    }
    if (error < least_error) {
      least_error = error;
      best = w;
    }
  }
  if (!(least_error * camera.fx < 0.5)) {
    fail("its lens's k4 is too strong to convert; export undistorted photos");
  }
  Lens lens = camera.lens;
  int term = 0;
  for (float* value : {&lens.k1, &lens.k2, &lens.k3, &lens.k4, &lens.k5, &lens.k6}) {
    *value += static_cast<float>(best[term++]);
  }
  return lens;
}

}  // namespace

Mat3d matrix_of_rows(std::span<const double> values, int stride) {
  const auto row = [&](std::size_t i) { return vector_of(values.subspan(i * stride)); };
  return transpose(Mat3d{row(0), row(1), row(2)});
}

Vec3d translation_of_rows(std::span<const double> values) {
  return {values[3], values[7], values[11]};
}

Pose pose_from_opencv(const Mat3d& axes, Vec3d position) {
  return pose_from_axes({axes.x, -axes.y, -axes.z}, position);
}

Pose pose_from_extrinsics(const Mat3d& rotation, Vec3d translation) {
  const Mat3d axes = transpose(rotation);
  return pose_from_opencv(axes, -(axes * translation));
}

StatedIntrinsics with_brown_lens(StatedIntrinsics stated, const BrownTerms& terms,
                                 LensModel model) {
  const auto f = [](double value) { return static_cast<float>(value); };
  stated.lens = {model, f(terms.k1), f(terms.k2), f(terms.k3), f(terms.p1), f(terms.p2)};
  if (model == LensModel::kFisheye) {
    stated.lens.k4 = f(terms.k4);
  } else if (terms.k4 != 0) {
    stated.lens = fitted_ratio(likely_intrinsics(stated), terms);
  }
  stated.lens = simplified(stated.lens);
  return stated;
}

void refuse_lens(std::string_view name) {
  fail("the lens model \"{}\" is not supported; export undistorted photos", printable(name));
}

void refuse_unplaced(std::string_view tool) {
  fail("{} did not place it; align it there, or remove it", tool);
}

}  // namespace hashlight
