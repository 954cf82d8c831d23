// Emptying parts of the model. Each call is one step of the history.
#pragma once

#include <vector>

#include "viewer/state/controls.h"

namespace hashlight::viewer {

void erase_floaters(Controls& controls);

/// Erases a ball on the surface that each of `dabs`, a camera of one pixel, sees. Its `radius` is
/// in such pixels.
void erase_dabs(Controls& controls, std::vector<Camera> dabs, float radius);

}  // namespace hashlight::viewer
