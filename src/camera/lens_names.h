// What lens models and their coefficients are called in reports and snapshots.
#pragma once

#include <string_view>
#include <vector>

#include "hashlight/camera.h"

namespace hashlight {

/// In `LensModel`'s order.
inline constexpr std::string_view kLensModels[] = {"pinhole",  "opencv",     "fov",
                                                   "fisheye",  "fisheye624", "ftheta",
                                                   "panorama", "equal_area", "orthographic"};

struct LensCoefficient {
  std::string_view name;
  float Lens::*value;
};

/// Those that a model uses.
inline std::vector<LensCoefficient> coefficients_of(LensModel model) {
  switch (model) {
    case LensModel::kOpenCv:
    case LensModel::kFisheye:
    case LensModel::kFisheye624:
      return {{"k1", &Lens::k1}, {"k2", &Lens::k2}, {"k3", &Lens::k3}, {"k4", &Lens::k4},
              {"k5", &Lens::k5}, {"k6", &Lens::k6}, {"p1", &Lens::p1}, {"p2", &Lens::p2},
              {"s1", &Lens::s1}, {"s2", &Lens::s2}, {"s3", &Lens::s3}, {"s4", &Lens::s4}};
    case LensModel::kFieldOfView:
      return {{"omega", &Lens::omega}};
    case LensModel::kFTheta:
      return {{"k0", &Lens::k0},
              {"k1", &Lens::k1},
              {"k2", &Lens::k2},
              {"k3", &Lens::k3},
              {"k4", &Lens::k4}};
    default:
      return {};
  }
}

}  // namespace hashlight
