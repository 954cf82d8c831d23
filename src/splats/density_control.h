#pragma once

#include <span>

#include "splats/model/regrowth.h"

namespace hashlight::splats {

struct DensityRules {
  int wanted = 0;                      ///< The count to grow to, if enough splats deserve a split.
  float min_pull = 0, min_weight = 0;  ///< As in `SplatSettings`.
  bool saw_every_photo = false;        ///< Whether the usage covers them all.
  float view_bias = 0;                 ///< As in `SplatSettings`.
};

/// Prunes the splats that give the photos almost no light, and splits those that pixels pull at
/// most.
Regrowth plan_regrowth(std::span<const Usage> usage, const DensityRules& rules);

}  // namespace hashlight::splats
