#pragma once

#include "hashlight/files.h"
#include "hashlight/scene.h"

namespace hashlight {

/// How the scene was loaded when the snapshot was saved, so that its held-out photos stay held out.
/// It is `otherwise` unless there are both, and the snapshot has noted this very scene.
SceneOptions options_as_saved(const Inputs& inputs, const SceneOptions& otherwise);

}  // namespace hashlight
