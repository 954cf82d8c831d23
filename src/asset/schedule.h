// How rates and weights change as a fit goes on.
#pragma once

#include "math/scalar.h"

namespace hashlight::fitting {

/// From `from` to `to` as `share` runs from 0 to 1, by a constant factor.
inline float between(float from, float to, float share) {
  return from * std::pow(to / from, share);
}

struct FitTime {
  std::uint32_t step = 0;
  float progress = 0;  ///< The used share of the budget.

  /// The share that has passed of the phase between two values of the progress.
  float within(float start, float end) const {
    return clamp((progress - start) / (end - start), 0.0F, 1.0F);
  }
  /// The steps that the whole fit will take at this pace.
  float all_steps() const { return (static_cast<float>(step) + 0.5F) / greater(progress, 1e-6F); }
};

}  // namespace hashlight::fitting
