#include "scene/import/colmap_lenses.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <vector>

#include "camera/lens_names.h"
#include "core/fail.h"
#include "core/names.h"
#include "scene/import/lens_fit.h"

namespace hashlight {
namespace {

constexpr ColmapLens kColmapLenses[] = {
    {"SIMPLE_PINHOLE", LensModel::kPinhole, "f cx cy"},
    {"PINHOLE", LensModel::kPinhole, "f fy cx cy"},
    {"SIMPLE_RADIAL", LensModel::kOpenCv, "f cx cy k1"},
    {"RADIAL", LensModel::kOpenCv, "f cx cy k1 k2"},
    {"OPENCV", LensModel::kOpenCv, "f fy cx cy k1 k2 p1 p2"},
    {"OPENCV_FISHEYE", LensModel::kFisheye, "f fy cx cy k1 k2 k3 k4"},
    {"FULL_OPENCV", LensModel::kOpenCv, "f fy cx cy k1 k2 p1 p2 k3 k4 k5 k6"},
    {"FOV", LensModel::kFieldOfView, "f fy cx cy omega"},
    {"SIMPLE_RADIAL_FISHEYE", LensModel::kFisheye, "f cx cy k1"},
    {"RADIAL_FISHEYE", LensModel::kFisheye, "f cx cy k1 k2"},
    {"THIN_PRISM_FISHEYE", LensModel::kFisheye, "f fy cx cy k1 k2 p1 p2 k3 k4 s1 s3"},
    // Its tangential pair is in the opposite order to OpenCV's.
    {"RAD_TAN_THIN_PRISM_FISHEYE", LensModel::kFisheye624,
     "f fy cx cy k1 k2 k3 k4 k5 k6 p2 p1 s1 s2 s3 s4"},
    {"SIMPLE_DIVISION", LensModel::kFisheye, "f cx cy division"},
    {"DIVISION", LensModel::kFisheye, "f fy cx cy division"},
    {"SIMPLE_FISHEYE", LensModel::kFisheye, "f cx cy"},
    {"FISHEYE", LensModel::kFisheye, "f fy cx cy"},
    {"EUCM", LensModel::kFisheye, "f fy cx cy alpha beta"},
    {"EQUIRECTANGULAR", LensModel::kPanorama, "w h"},
};

/// A ray's angle from the axis, for a radius on the image plane. NaN where the lens shows nothing.
using AngleAtRadius = std::function<double(double)>;

/// The fisheye that agrees with another round lens all over the photo. That spares the kernels a
/// formula for each rare model.
Lens fitted_fisheye(const AngleAtRadius& angle_at, const StatedIntrinsics& stated) {
  constexpr double kTolerance = 0.1;  // Pixels.
  double corner =
      std::hypot(std::max(*stated.cx, *stated.width - *stated.cx) / stated.focal_x->value,
                 std::max(*stated.cy, *stated.height - *stated.cy) / stated.focal_y->value);
  // The corners of a fisheye's photo lie outside its circle.
  for (int i = 0; i < 200 && !(angle_at(corner) < 1.75); ++i) corner *= 0.99;

  std::array<FitColumn, kFitTerms> powers{};
  FitColumn miss{};
  for (int i = 0; i < kFitSamples; ++i) {
    const double radius = corner * (i + 1) / kFitSamples;
    const double angle = angle_at(radius);
    miss[i] = radius - angle;
    for (int term = 0; term < kFitTerms; ++term) powers[term][i] = std::pow(angle, 2 * term + 3);
  }
  const auto weights = least_squares(powers, miss);
  const auto is_close = [&](double by) {
    return std::abs(by * stated.focal_x->value) < kTolerance;
  };
  if (!std::ranges::all_of(miss, is_close)) {
    fail("its lens is too extreme to convert; run `colmap image_undistorter` and open the result");
  }
  const auto k = [&](int term) { return static_cast<float>(weights[term - 1]); };
  return {.model = LensModel::kFisheye,
          .k1 = k(1),
          .k2 = k(2),
          .k3 = k(3),
          .k4 = k(4),
          .k5 = k(5),
          .k6 = k(6)};
}

/// Fitzgibbon's division model.
AngleAtRadius division_lens(double k) {
  return [=](double r) { return std::atan2(r, 1 + k * r * r); };
}

/// The enhanced unified model of Khomutenko, Garcia and Martinet.
AngleAtRadius unified_lens(double alpha, double beta) {
  return [=](double r) {
    const double root = std::sqrt(1 - (2 * alpha - 1) * beta * r * r);
    return std::atan2(r, (1 - alpha * alpha * beta * r * r) / (alpha * root + 1 - alpha));
  };
}

}  // namespace

int ColmapLens::parameter_count() const {
  return 1 + static_cast<int>(std::ranges::count(parameters, ' '));
}

bool ColmapLens::is_converted() const {
  return parameters.ends_with("division") || parameters.ends_with("alpha beta");
}

StatedIntrinsics ColmapLens::intrinsics(double width, double height,
                                        std::span<const double> values) const {
  if (model == LensModel::kPanorama) return whole_sphere(model, width, height);
  std::map<std::string_view, double> named;
  std::size_t start = 0;
  for (const double value : values) {
    const std::size_t end = parameters.find(' ', start);
    named[parameters.substr(start, end - start)] = value;
    start = end + 1;
  }
  named.try_emplace("fy", named["f"]);

  Lens lens{model};
  for (const auto& [key, member] : coefficients_of(model))
    lens.*member = static_cast<float>(named[key]);
  StatedIntrinsics stated{
      width,       height,      StatedFocal{named["f"]}, StatedFocal{named["fy"]},
      named["cx"], named["cy"], simplified(lens)};
  if (is_converted()) {
    stated.lens =
        fitted_fisheye(named.contains("division") ? division_lens(named["division"])
                                                  : unified_lens(named["alpha"], named["beta"]),
                       stated);
  }
  return stated;
}

std::span<const ColmapLens> colmap_lenses() { return kColmapLenses; }

const ColmapLens* find_colmap_lens(std::string_view name) {
  for (const ColmapLens& lens : kColmapLenses) {
    if (lower_case(std::string(lens.name)) == lower_case(std::string(name))) return &lens;
  }
  return nullptr;
}

}  // namespace hashlight
