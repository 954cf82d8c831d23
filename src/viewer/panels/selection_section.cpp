#include <fmt/format.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/needs.h"

namespace hashlight::viewer {
namespace {

void stroke_settings(EditTools& tools) {
  static constexpr Choice<Reach> kReaches[] = {
      {Reach::kSurface, "Surface", "Selects a thin layer at the surface that you see."},
      {Reach::kInFront, "In front", "Selects the fog before that surface, and spares the surface."},
      {Reach::kThrough, "Through", "Selects everything within the outline, hidden or not."}};
  static constexpr Choice<SelectMode> kModes[] = {
      {SelectMode::kReplace, "New", "Each drag starts a new selection."},
      {SelectMode::kAdd, "Add", "Each drag adds to the selection.", "Shift+drag"},
      {SelectMode::kSubtract, "Subtract", "Each drag takes from the selection.", "Ctrl+drag"}};
  segments(tools.reach, kReaches, 3);
  segments(tools.mode, kModes, 3);
  if (tools.tool == EditTool::kBrush) {
    slider("Brush size", tools.radius, {0.3F, 10, true}, "%.1f", "It selects within the ring.");
  }
  hint("Drag in the view. The right button orbits.");
}

}  // namespace

void selection_section(Controls& controls) {
  section("Select");
  action_button(controls, "select.box", "Box", column(0, 3), "Drag a rectangle.");
  action_button(controls, "select.lasso", "Lasso", column(1, 3), "Draw around it.");
  action_button(controls, "select.brush", "Brush", column(2, 3), "Paint over it.");
  if (controls.edit_tools.selects()) stroke_settings(controls.edit_tools);
  action_button(controls, "select.all", "All", column(0, 3), "Select the whole model.");
  action_button(controls, "select.none", "None", column(1, 3), "Select nothing.");
  action_button(controls, "select.invert", "Invert", column(2, 3), "Select all the rest instead.");
  action_button(controls, "select.surroundings", "All but the subject", column(0, 1),
                "Select what lies around the thing that the photos circle, and its ground. Remove "
                "that to keep only the subject.");
  const std::shared_ptr<const Selected>& selected = controls.work.status().selected;
  const std::string label =
      selected && selected->count > 0
          ? fmt::format("Remove {} {}###remove", selected->count,
                        controls.work.model().shows_splats ? "splats" : "cells")
          : "Remove the selection###remove";
  action_button(controls, "select.remove", label.c_str(), column(0, 1),
                "It stays empty, even if training goes on.");
}

}  // namespace hashlight::viewer
