#pragma once

#include "hashlight/scene.h"

namespace hashlight {

/// Throws `Error`, naming the frame, unless a scene that a caller may have built is safe to use. A
/// frame may lack its photo.
void check_scene(const Scene& scene);

}  // namespace hashlight
