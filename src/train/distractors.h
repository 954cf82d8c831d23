// A robust loss for passers-by, after Sabour et al., RobustNeRF. What only one photo shows stays
// wrong over a whole region of it, while fine detail is wrong in scattered pixels. So a pixel is
// set aside only if its tile has been far worse than the rest for some time.
#pragma once

#include "math/scalar.h"

namespace hashlight {

/// Errors are squared, and the mean over the colour channels.
struct Distractors {
  float least_error = 0;  ///< Of a tile that holds one; 0 sets nothing aside.

  /// An error that anyone would see.
  static constexpr float kPlain = 0.01F;

  /// An error as it counts towards the typical one, which distractors then hardly raise.
  HL_HOST_DEVICE static float typical(float error) { return lesser(error, 1.0F * kPlain); }
  /// `threshold` is in multiples of the `typical_error`.
  HL_HOST_DEVICE static Distractors above(float threshold, float typical_error) {
    return {threshold > 0 ? greater(threshold * typical_error, 1.0F * kPlain) : 0};
  }

  /// A tile's running error after one more of its pixels.
  HL_HOST_DEVICE static float updated(float tile_error, float pixel_error) {
    return mix(tile_error, pixel_error, 1.0F / 16);
  }

  /// Never 0, so that something real is still learnt in the end.
  HL_HOST_DEVICE float trust(float tile_error, float pixel_error) const {
    return least_error > 0 && tile_error > least_error && pixel_error > least_error / 2 ? 0.02F : 1;
  }
};

}  // namespace hashlight
