// Taking the model out as a mesh, a point cloud or a volume, as `Controls::geometry` says.
#pragma once

#include "viewer/state/controls.h"

namespace hashlight::viewer {

/// As "1200 faces".
std::string size_text(const Mesh& mesh);

/// Shows the mesh or the points in the model's place, or a slice of the volume; or ends that.
void toggle_geometry_preview(Controls& controls);
bool previews_geometry(const Controls& controls);

/// Asks for a file, then starts a job. What is being previewed is written as it is.
void export_geometry(Controls& controls);

}  // namespace hashlight::viewer
