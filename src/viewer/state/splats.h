// Making, training and exporting Gaussian splats, as `Controls::splats` says.
#pragma once

#include "viewer/state/controls.h"

namespace hashlight::viewer {

void make_splats(Controls& controls);
/// Goes from the field to its splats, or back.
void toggle_splats(Controls& controls);
/// Starts or pauses the training of what is shown.
void toggle_training(Controls& controls);
/// Asks for a file, then starts a job.
void export_splats(Controls& controls);
/// The same for a web page, whose tour is the camera path.
void share_page(Controls& controls);

}  // namespace hashlight::viewer
