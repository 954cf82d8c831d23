#pragma once

#include <span>
#include <vector>

#include "splats/model/regrowth.h"

namespace hashlight::splats {

/// Prunes the useless splats, and splits those with the greatest `urge_to_split` until there are
/// about `wanted`, and no more. Halves take their parent's place in the list, so that neighbours in
/// space stay neighbours in memory.
std::vector<Origin> plan_regrowth(std::span<const float> urges, int wanted);

}  // namespace hashlight::splats
