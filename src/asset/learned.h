#pragma once

#include <array>

#include "train/adam.h"

namespace hashlight {

/// Three values that Adam moves.
class Learned {
 public:
  Learned() = default;
  explicit Learned(Vec3 start) : states_{{{start.x}, {start.y}, {start.z}}} {}

  Vec3 value() const { return {states_[0].weight, states_[1].weight, states_[2].weight}; }

  /// A view that shows nothing of the values is no step for them. `shrink` draws them to zero.
  void step(Vec3 gradient, float rate, float shrink = 0) {
    constexpr float kBeta1 = 0.8F, kBeta2 = 0.97F;
    if (gradient == Vec3{} || rate == 0 || !std::isfinite(dot(gradient, gradient))) return;
    forgotten_first_ *= kBeta1;
    forgotten_second_ *= kBeta2;
    const float correction = std::sqrt(1 - forgotten_second_) / (1 - forgotten_first_);
    const AdamStep adam{rate * correction, kBeta1, kBeta2, 1e-12F, 0, shrink * rate};
    states_ = {adam(states_[0], gradient.x), adam(states_[1], gradient.y),
               adam(states_[2], gradient.z)};
  }

 private:
  std::array<AdamState, 3> states_;
  float forgotten_first_ = 1, forgotten_second_ = 1;  ///< The betas to the power of the steps.
};

}  // namespace hashlight
