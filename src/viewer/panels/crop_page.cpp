#include <algorithm>
#include <cmath>

#include "media/rotation.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

/// Degrees about the dataset's x, then y, then z.
Mat3d rotation_of(Vec3d degrees) {
  const Vec3d angles = degrees * kRadiansPerDegree;
  return turn_about({0, 0, 1}, angles.z) * turn_about({0, 1, 0}, angles.y) *
         turn_about({1, 0, 0}, angles.x);
}

Vec3d degrees_of(const Mat3d& m) {
  const double upright = std::hypot(m.x.x, m.x.y), y = std::atan2(-m.x.z, upright);
  // With y at a right angle, x and z turn about the same axis.
  const Vec3d angles = upright > 1e-9 ? Vec3d{std::atan2(m.y.z, m.z.z), y, std::atan2(m.x.y, m.x.x)}
                                      : Vec3d{0, y, std::atan2(-m.y.x, m.y.y)};
  return angles / kRadiansPerDegree + 0.0;  // Adding zero turns −0 into 0.
}

void box_fields(Controls& controls) {
  CropBox box = controls.crop->box;
  const double step = 0.002 * controls.navigation.scene_size();
  if (vector_field("Centre", box.center, step,
                   "In the dataset's units and axes. Drag, or double-click to type.")) {
    controls.crop.edit().box.center = box.center;
  }
  if (vector_field("Size", box.size, step, "Along the box's red, green and blue axes.")) {
    const double least = shortest_crop_side(controls.work.model());
    controls.crop.edit().box.size = {std::max(box.size.x, least), std::max(box.size.y, least),
                                     std::max(box.size.z, least)};
  }
  if (Vec3d degrees = degrees_of(box.axes);
      vector_field("Rotation", degrees, 0.25, "Degrees about the dataset's x, y and z.")) {
    controls.crop.edit().box.axes = rotation_of(degrees);
  }
}

}  // namespace

void gizmo_buttons(Controls& controls) {
  action_button(controls, "Handles move", "Move", column(0, 2), "Show arrows to drag.");
  action_button(controls, "Handles turn", "Turn", column(1, 2), "Show rings to drag.");
}

void crop_page(Controls& controls) {
  section("Crop");
  action_checkbox(controls, "Crop to a box", "Hide all that is outside a box.");
  hint("The view and every export show only what is inside. Training still sees everything.");
  if (!controls.crop->on) return;

  section("Box");
  gizmo_buttons(controls);
  hint("Drag a dot to move one side.");
  box_fields(controls);
  ImGui::Spacing();
  const ModelSummary& model = controls.work.model();
  if (ImGui::Button("Reset", {column(0, 2), 0})) controls.crop.edit().box = unit_cube(model);
  tooltip("The middle of the scene, where the model has the most detail.");
  action_button(controls, "Undo", "Undo", column(1, 2), "Take back the last change.");
}

}  // namespace hashlight::viewer
