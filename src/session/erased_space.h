// Where the user has erased: cells of the field, and shapes among the splats. Splats keep out of
// both, also those that are made later. All is in the dataset's frame.
#pragma once

#include <vector>

#include "session/open_model.h"
#include "session/selection.h"

namespace hashlight {

struct ErasedBall {
  Vec3d center;
  double radius = 0;
};

struct ErasedShapes {
  std::vector<ErasedBall> balls;
  std::vector<Selection> selections;

  bool empty() const { return balls.empty() && selections.empty(); }
  bool contain(Vec3d point) const;
};

/// They are notes of the workspace, so snapshots keep them. There are none if those are damaged.
ErasedShapes erased_shapes(const Workspace& workspace);
void set_erased_shapes(Workspace& workspace, const ErasedShapes& shapes);

/// For `SplatModel::keep_empty`. It is null if nothing is erased.
SplatModel::Region erased_space(const OpenModel& model);

}  // namespace hashlight
