#include <fmt/format.h>
#include <imgui_stdlib.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/lengths.h"

namespace hashlight::viewer {
namespace {

void ground_section(Controls& controls) {
  const World& world = controls.world;
  section("Ground");
  action_button(controls, "world.level", "Level", column(0, 3),
                "Find the ground, stand the scene on it, and put the origin under the subject.");
  action_button(controls, "world.ground", "3 points", column(1, 3),
                "Level on three points of the surface that you click.");
  action_button(controls, "world.handles", "Gizmo", column(2, 3),
                "Move and turn the origin and its axes by hand.");
  if (world.tool == WorldTool::kHandles) {
    gizmo_buttons(controls);
    hint("Drag the grid onto the ground. The scene follows when you let go.");
  } else if (world.tool == WorldTool::kGround) {
    hint(fmt::format("Click point {} of 3 on the ground, far from the others.",
                     world.clicks.size() + 1));
  } else {
    hint(world.frame->is_level ? "The ground is at z = 0, and +z is up."
                               : "The scene is in the dataset's axes.");
  }
}

void scale_section(Controls& controls) {
  World& world = controls.world;
  section("Scale");
  action_button(controls, "world.scale", "Set from a known length", column(0, 1),
                "Click two points, and type how far apart they really are.");
  if (world.tool == WorldTool::kScale) {
    return hint(fmt::format("Click the {} end of a length that you know.",
                            world.clicks.empty() ? "first" : "other"));
  }
  if (!is_scaled(*world.frame)) return hint("Lengths are in the dataset's units.");
  std::vector<Choice<int>> units;
  for (const LengthUnit& unit : length_units())
    units.push_back({static_cast<int>(units.size()), unit.symbol});
  drop_down("Measure in", world.unit, units, "For what is shown. Exports are in metres.");
  fact("A dataset unit is", length_text(controls, controls.work.model().frame.from_dataset.scale));
}

void measurements_section(Controls& controls) {
  World& world = controls.world;
  section("Measurements");
  action_button(controls, "world.measure", "Measure a distance", column(0, 1),
                "Click two points of the surface.");
  if (world.tool == WorldTool::kMeasure) {
    hint(world.clicks.empty() ? "Click the first point. Esc ends measuring."
                              : "Click the second point.");
  }
  const std::vector<Measurement> listed = *world.measurements;
  for (int i = 0; i < std::ssize(listed); ++i) {
    const Vec3d span = listed[i].to - listed[i].from;
    ImGui::PushID(i);
    if (ImGui::SmallButton("×")) {
      std::vector<Measurement>& edited = world.measurements.edit();
      edited.erase(edited.begin() + i);
    }
    tooltip("Remove this measurement.");
    ImGui::SameLine();
    const std::string rise = "Rises " + length_text(controls, std::abs(span.z));
    fact(world.frame->is_level ? rise.c_str() : "Distance", length_text(controls, length(span)));
    ImGui::PopID();
  }
}

}  // namespace

void world_page(Controls& controls) {
  ImGui::Spacing();
  action_button(controls, "edit.undo", "Undo", column(0, 3), "Take back the last edit.");
  action_button(controls, "edit.redo", "Redo", column(1, 3), "Make it again.");
  action_button(controls, "world.reset", "Reset", column(2, 3),
                "Return to the dataset's units and axes.");
  ground_section(controls);
  scale_section(controls);
  measurements_section(controls);
  ImGui::Spacing();
  action_checkbox(controls, "world.grid", "The ground grid and the measurements.");
}

void length_dialog(Controls& controls) {
  World& world = controls.world;
  if (!begin_dialog("length", world.asks_for_length(), {em(22), 0})) return;
  heading("How long is it really?");
  hint("It now measures " + length_text(controls, length(world.clicks[1] - world.clicks[0])) + ".");
  if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::InputTextWithHint("##length", "Such as 1.5 m", &world.typed_length);
  const bool is_refused = !world.typed_length.empty() && !typed_frame(controls);
  const std::string help = "Type a number with a decimal point, and m, cm, mm, km, ft or in.";
  is_refused ? wrapped_text(help, kErrorColor) : hint(help);

  if (ImGui::Button("Cancel", {column(0, 2), 0}) || take_key(controls, "Esc")) {
    world.take_up(WorldTool::kNone);
  } else {
    const Blocked blocked(typed_frame(controls) ? nullptr : "Type a length first.");
    if (main_button("Set the scale", column(1, 2)) || take_key(controls, "Enter")) {
      apply_typed_length(controls);
    }
    tooltip("");
  }
  ImGui::EndPopup();
}

}  // namespace hashlight::viewer
