#pragma once

#include <span>

#include "reconstruct/shots.h"
#include "reconstruct/workspace.h"

namespace hashlight {

/// What GPS has made of the model.
struct Placement {
  bool is_level = false;  ///< Its z axis is up.
  std::string note;       ///< Empty if no photo has a fix.
};

/// Has COLMAP find the cameras of `shots`, which are in the workspace's `images`, and leaves the
/// largest model in `sparse/0`.
Placement reconstruct(const ColmapWorkspace& workspace, std::span<const Shot> shots,
                      const CaptureOptions& options, const OnProgress& progress);

}  // namespace hashlight
