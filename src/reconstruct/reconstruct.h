#pragma once

#include <span>

#include "reconstruct/shots.h"
#include "reconstruct/workspace.h"

namespace hashlight {

/// Has COLMAP find the cameras of `shots`, which are in the workspace's `images`, and leaves the
/// largest model in `sparse/0`. Shots that may not be `in_order` are all compared with one another
/// if comparing neighbours places too few.
void reconstruct(const ColmapWorkspace& workspace, std::span<const Shot> shots, bool in_order,
                 const OnProgress& progress);

}  // namespace hashlight
