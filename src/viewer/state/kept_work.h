// What a snapshot keeps of the interface's state: the camera, named views, the camera path,
// measurements, the look and the settings of exports. It is a JSON object in the model's notes.
#pragma once

#include <string>

#include "viewer/state/controls.h"

namespace hashlight::viewer {

std::string write_kept_work(const Controls& controls);

/// Brings back what the open model has kept. Settings that `flags` has changed from their defaults
/// stay as they are. Throws at the first damaged part.
void restore_kept_work(Controls& controls, const StartingControls& flags);

}  // namespace hashlight::viewer
