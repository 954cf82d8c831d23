// Choosing cells to erase. `Testbed::erase` then empties them, and `Testbed::restore` undoes that.
#pragma once

#include <vector>

#include "hashlight/testbed.h"

namespace hashlight {

struct FloaterOptions {
  /// A piece of the model with less than this share of its occupied cells is a floater.
  float max_share = 0.005F;
  /// So is what hangs close before a training camera, in sight of fewer cameras than this.
  int min_views = 3;
};

struct Floaters {
  std::vector<OccupancyCell> cells;  ///< With the empty ones around them, lest they grow back.
  std::size_t occupied = 0;          ///< How many of `cells` hold anything.
};

/// Without a `scene`, only size tells.
Floaters find_floaters(Field& field, const Scene* scene, const FloaterOptions& options = {});

/// The cells, occupied or not, that an eraser touches: a ball in the dataset's frame.
std::vector<OccupancyCell> cells_in_ball(Field& field, Vec3d center, double radius);

}  // namespace hashlight
