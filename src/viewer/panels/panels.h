// The widgets around and over the scene, one file a panel. A panel reads the status and acts
// through `Controls`; it keeps no state.
#pragma once

#include <imgui.h>

#include "viewer/controls.h"

namespace hashlight {

/// A part of the window, in Dear ImGui's units from the top left.
struct Area {
  ImVec2 corner, size;
};

/// Lays out all panels. Returns the area that is left for the scene.
Area draw_panels(Controls& controls);

// Sections of the side panel.
void model_panel(const Controls& controls);
void training_panel(Controls& controls);
void snapshot_panel(Controls& controls);
void view_panel(Controls& controls);

void status_bar(const WorkerStatus& status);
/// The progress of a load, or why something failed, along the top of `view`.
void banner(Controls& controls, const Area& view);
void unsaved_dialog(Controls& controls);

}  // namespace hashlight
