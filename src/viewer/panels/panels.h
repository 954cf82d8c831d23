// The widgets around and over the scene, one file a panel. A panel shows and changes `Controls`.
#pragma once

#include "viewer/display/theme.h"
#include "viewer/state/controls.h"

namespace hashlight::viewer {

class PhotoStripPanel;

/// Lays out all panels. Returns the area that is left for the scene.
Area draw_panels(Controls& controls, PhotoStripPanel& strip);

void menu_bar(Controls& controls);
void side_panel(Controls& controls);
void status_bar(const WorkerStatus& status);
void timeline(Controls& controls);
/// Progress, results and errors, along the top of `view`.
void banner(Controls& controls, const Area& view);

// The pages of the side panel.
void train_page(Controls& controls);
void view_page(Controls& controls);
void camera_page(Controls& controls);
void edit_page(Controls& controls);
void path_page(Controls& controls);
void export_page(Controls& controls);
void world_page(Controls& controls);
void asset_page(Controls& controls);

// Parts of pages.
void refinement_settings(Controls& controls);
void training_settings(Controls& controls);
void selection_section(Controls& controls);
void geometry_section(Controls& controls);
/// Returns whether one of them changed.
bool mesh_settings(MeshOptions& mesh);
/// Chooses between a field and its splats, if there are both.
void model_switch(Controls& controls);
void splat_training_section(Controls& controls);
void splat_export_section(Controls& controls);
void named_views(Controls& controls);
void optics_settings(Controls& controls);
void focus_slider(Controls& controls, const char* label);
void gizmo_buttons(Controls& controls);

/// `folder` gets the one in which a file was chosen.
void file_dialog(std::optional<FileChooser>& shown, std::filesystem::path& folder, Input& input);
void unsaved_dialog(Controls& controls);
void length_dialog(Controls& controls);
void shortcut_sheet(Controls& controls);

}  // namespace hashlight::viewer
