// Where the user has erased: cells of the field, and balls among the splats. Splats keep out of
// both, also those that are made later. All is in the dataset's frame.
#pragma once

#include <span>
#include <vector>

#include "session/open_model.h"

namespace hashlight {

struct ErasedBall {
  Vec3d center;
  double radius = 0;
};

/// They are a note of the workspace, so snapshots keep them. There are none if it is damaged.
std::vector<ErasedBall> erased_balls(const Workspace& workspace);
void set_erased_balls(Workspace& workspace, std::span<const ErasedBall> balls);

/// For `SplatModel::keep_empty`. It is null if nothing is erased.
SplatModel::Region erased_space(const OpenModel& model);

}  // namespace hashlight
