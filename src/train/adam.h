#pragma once

#include "math/scalar.h"

namespace hashlight {

/// One weight and its moments.
struct AdamState {
  float weight = 0, first = 0, second = 0;
};

/// One step of Adam.
struct AdamStep {
  float rate = 0;  ///< With the bias correction folded in.
  float beta1 = 0, beta2 = 0;
  float epsilon = 0;
  float l2 = 0;      ///< Adds this times the weight to its gradient.
  float shrink = 0;  ///< The share of itself that the weight loses.

  HL_HOST_DEVICE AdamState operator()(AdamState state, float gradient) const {
    gradient += l2 * state.weight;
    const float first = mix(gradient, state.first, beta1);
    const float second = mix(square(gradient), state.second, beta2);
    return {state.weight * (1 - shrink) - rate * first / (std::sqrt(second) + epsilon), first,
            second};
  }
};

/// The factor on Adam's rate that makes up for moments that were zero `steps` ago.
inline double adam_bias_correction(double beta1, double beta2, double steps) {
  return std::sqrt(1 - std::pow(beta2, steps)) / (1 - std::pow(beta1, steps));
}

}  // namespace hashlight
