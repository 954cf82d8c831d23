// The occupancy grid as callers see it: the cells in which the model has anything at all.
#pragma once

#include <vector>

#include "hashlight/vec.h"

namespace hashlight {

/// A cube of the model's frame (see `Framing`). Cascade k is a grid over the cube of side 2^k
/// around (½, ½, ½), and leaves its middle to the finer cascades.
struct OccupancyCell {
  int cascade = 0;
  Vector3<int> at;
};

/// A cell that was erased, and what it takes to put it back.
struct ErasedCell {
  OccupancyCell cell;
  float thickness = 0;
};

struct OccupiedCells {
  int log2_side = 0;  ///< Of each cascade, in cells.
  int cascades = 0;
  std::vector<OccupancyCell> cells;
};

}  // namespace hashlight
