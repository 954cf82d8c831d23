#include <algorithm>
#include <cmath>

#include "math/rotation.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/needs.h"

namespace hashlight::viewer {
namespace {

void box_fields(Controls& controls) {
  CropBox box = controls.crop->box;
  const double step = 0.002 * controls.navigation.scene_size();
  if (vector_field("Centre", box.center, step,
                   "In the world's units and axes. Drag, or double-click to type.")) {
    controls.crop.edit().box.center = box.center;
  }
  if (vector_field("Size", box.size, step, "Along the box's red, green and blue axes.")) {
    const double least = shortest_crop_side(controls.work.model());
    controls.crop.edit().box.size = {std::max(box.size.x, least), std::max(box.size.y, least),
                                     std::max(box.size.z, least)};
  }
  if (Vec3d degrees = euler_degrees(box.axes);
      vector_field("Rotation", degrees, 0.25, "Degrees about the world's x, y and z.")) {
    controls.crop.edit().box.axes = rotation_of_euler_degrees(degrees);
  }
}

void crop_section(Controls& controls) {
  section("Crop");
  action_checkbox(
      controls, "edit.crop",
      "The view and every export show only what is inside. Training still sees everything.");
  if (!controls.crop->on) return;
  gizmo_buttons(controls);
  hint("Drag a dot to move one side.");
  box_fields(controls);
  if (ImGui::Button("Reset the box", {column(0, 1), 0}))
    controls.crop.edit().box = unit_cube(controls.work.model());
  tooltip("The middle of the scene, where the model has the most detail.");
}

void cleaning_section(Controls& controls) {
  section("Clean up");
  action_button(controls, "edit.remove_floaters", "Remove floaters", column(0, 2),
                "Erase small loose pieces, and fog that too few photos see.");
  action_button(controls, "edit.eraser", "Eraser", column(1, 2), "Paint over what is to go.");
  if (controls.edit_tools.tool == EditTool::kEraser) {
    slider("Brush size", controls.edit_tools.radius, {0.3F, 10, true}, "%.1f",
           "It erases a ball as wide as the ring, on the surface under its middle.");
    hint(
        "Paint over what is to go. It stays empty, even if training goes on. The right button "
        "orbits.");
  }
  if (!fold("What counts as a floater")) return;
  const Blocked blocked(needs_field(controls));
  percent_slider("Min. size", controls.floaters.max_share, 20,
                 "A loose piece with less than this share of the model.");
  const Blocked without_photos(needs_scene(controls));
  slider("Min. views", controls.floaters.min_views, {1, 20}, "%d photos",
         "What hangs close before a camera, in sight of fewer than this.");
}

}  // namespace

void gizmo_buttons(Controls& controls) {
  action_button(controls, "edit.handles_move", "Move", column(0, 2), "Show arrows to drag.");
  action_button(controls, "edit.handles_turn", "Rotate", column(1, 2), "Show rings to drag.");
}

void edit_page(Controls& controls) {
  ImGui::Spacing();
  model_switch(controls);
  action_button(controls, "edit.undo", "Undo", column(0, 2), "Take back the last edit.");
  action_button(controls, "edit.redo", "Redo", column(1, 2), "Make it again.");
  selection_section(controls);
  cleaning_section(controls);
  crop_section(controls);
}

}  // namespace hashlight::viewer
