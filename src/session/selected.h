// What a selection holds of a model.
#pragma once

#include <vector>

#include "session/open_model.h"
#include "session/selection.h"

namespace hashlight {

/// The occupied cells or the splats of the shown model that are selected, crop box or not.
struct Selected {
  struct Item {
    Vec3d center;     ///< In the dataset's frame.
    double size = 0;  ///< Of a cell. A splat counts as a point.
  };

  std::size_t count = 0;
  std::vector<Item> sample;  ///< Few enough to draw in every frame.

  static Selected of(const Selection& selection, const OpenModel& model);
};

/// The empty cells too, lest training fill them with what was erased beside them.
std::vector<OccupancyCell> cells_in(const Selection& selection, Testbed& field);

}  // namespace hashlight
