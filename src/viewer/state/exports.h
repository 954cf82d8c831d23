// What the window can write besides snapshots. Each asks for a file, then starts a job.
#pragma once

#include "viewer/state/controls.h"

namespace hashlight::viewer {

// The current view, in the size of `Controls::picture`.
void export_picture(Controls& controls);
void export_depth(Controls& controls);
void export_normals(Controls& controls);

void export_video(Controls& controls);
void export_for_instant_ngp(Controls& controls);
void export_cameras(Controls& controls);
void export_colmap_model(Controls& controls);

/// Renders all held-out photos as the command line does, and tells their mean score.
void score_held_out_photos(Controls& controls);

}  // namespace hashlight::viewer
