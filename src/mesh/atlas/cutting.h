#pragma once

#include "mesh/atlas/chart.h"

namespace hashlight {

/// Few charts of little stretch, for a texture of `size` texels a side. It takes `stage` halfway.
std::vector<Chart> cut_into_charts(const Surface& surface, int size, const Stage& stage);

}  // namespace hashlight
