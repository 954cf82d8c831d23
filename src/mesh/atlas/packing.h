// Packing charts by their true shapes: the largest first, each as high up as it fits, in the best
// of four turns. Shapes and free space are runs of texels along rows, so a clash says how far to
// skip.
#pragma once

#include "mesh/atlas/chart.h"

namespace hashlight {

/// Moves the charts to their places on a square of `size` texels, as large as they can be, and
/// returns the texels for a unit of length. No two are read through one texel by bilinear
/// filtering. Throws `Error` if they cannot fit.
float pack_charts(std::vector<Chart>& charts, int size);

}  // namespace hashlight
