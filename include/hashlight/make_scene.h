// Scenes from photos and cameras that are in memory.
#pragma once

#include <string>
#include <vector>

#include "hashlight/scene.h"

namespace hashlight {

/// Orders, splits and frames them as `load_scene` does for files. `name` stands for the scene's
/// `source`, and `holdout` is as in `SceneOptions`. Throws `Error` for a frame that is unusable.
Scene make_scene(const std::string& name, std::vector<Frame> frames, std::vector<Vec3d> points = {},
                 int holdout = 0);

}  // namespace hashlight
