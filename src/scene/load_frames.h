#pragma once

#include "hashlight/scene.h"
#include "scene/import/description.h"

namespace hashlight {

/// Finds the described photos, decodes them in parallel and fits the intrinsics to them. Each frame
/// is added to `scene.frames` or `scene.skipped`, in the order of the description. Masks are
/// ignored pixels unless the options say that they outline an object.
void load_frames(const SceneDescription& description, const SceneOptions& options, Scene& scene);

}  // namespace hashlight
