#pragma once

#include <map>
#include <string>
#include "hashlight/camera.h"

namespace hashlight {

/// The longest appearance embedding that a photo can have.
inline constexpr int kMaxExtraInputs = 16;

/// What training can correct about one photo; also the gradient of that. As a flat array, sums and
/// the optimizer need not know what the values mean.
struct PhotoTerms {
  static constexpr int kTurn = 0;    ///< A rotation vector, in radians.
  static constexpr int kShift = 3;   ///< In the model's units.
  static constexpr int kGain = 6;    ///< The log of `TrainingPhoto::gain`.
  static constexpr int kFocal = 9;   ///< The log of a factor on both focal lengths.
  static constexpr int kBend = 10;   ///< Added to k1.
  static constexpr int kExtra = 11;  ///< Added to the model's extra inputs.
  static constexpr int kCount = kExtra + kMaxExtraInputs;

  float value[kCount] = {};

  HL_HOST_DEVICE Vec3 vector(int first) const {
    return {value[first], value[first + 1], value[first + 2]};
  }
  HL_HOST_DEVICE void set(int first, Vec3 vector) {
    value[first] = vector.x;
    value[first + 1] = vector.y;
    value[first + 2] = vector.z;
  }
};

/// By the photo's path in its scene.
using PhotoCorrections = std::map<std::string, PhotoTerms>;

/// `camera` with the terms `kFocal` and `kBend`.
HL_HOST_DEVICE Intrinsics with_lens_terms(Intrinsics camera, float focal, float bend) {
  camera.fx *= std::exp(focal);
  camera.fy *= std::exp(focal);
  if (bend != 0 && camera.lens.model == LensModel::kPinhole) camera.lens.model = LensModel::kOpenCv;
  camera.lens.k1 += bend;
  return camera;
}

}  // namespace hashlight
