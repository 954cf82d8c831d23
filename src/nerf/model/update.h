#pragma once

#include <cstdint>

#include "train/adam.h"

namespace hashlight {

/// How a step changes the weights. Gradients are cleared as they are used.
struct UpdatePlan {
  std::uint32_t seed = 0;
  AdamStep matrices;
  AdamStep grid;  ///< Skips entries whose gradient is zero in every feature.
  /// How far the running average then moves towards all weights. It is zero on most steps, which
  /// saves that memory traffic.
  float average_share = 0;
  /// A backend may update only the hashed levels whose number leaves `turn` when divided by
  /// `turns`. The others keep their gradients.
  int turn = 0, turns = 1;
};

}  // namespace hashlight
