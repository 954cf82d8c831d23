#include "viewer/state/menus/menus.h"
#include "viewer/state/needs.h"

namespace hashlight::viewer {
namespace {

const char* needs_own_frame(const Controls& c) {
  return unless(*c.world.frame != WorldFrame{}, "The scene is neither levelled nor scaled.");
}

const char* needs_ground_or_measurements(const Controls& c) {
  return unless(c.world.frame->is_level || !c.world.measurements->empty(),
                "The grid lies on the ground, so level the scene first.");
}

const char* needs_selection(const Controls& c) {
  const std::shared_ptr<const Selected>& selected = c.work.status().selected;
  return unless(selected && selected->count > 0, "Nothing is selected.");
}
const char* needs_edit_page(const Controls& c) {
  return unless(c.page == Page::kEdit, "The selection shows on the Edit panel.");
}

/// Takes up the tool, or puts it down if it is in use.
Action edit_tool_action(const char* id, const char* label, const char* key, EditTool tool) {
  const auto is_in_use = [=](const Controls& c) { return c.edit_tools.tool == tool; };
  const auto toggle = [=](Controls& c) {
    c.page = Page::kEdit;
    c.edit_tools.take_up(is_in_use(c) ? EditTool::kNone : tool);
  };
  return {id, label, key, toggle, needs_no_mesh, is_in_use};
}

auto selecting(const edit::Select& select) {
  return [=](Controls& c) {
    c.page = Page::kEdit;
    c.edit_model(select);
  };
}

}  // namespace

Menu edit_menu() {
  const auto gizmo = [](const char* id, const Choice<GizmoMode>& choice) {
    return choice_action(
        id, choice, choice.label, [](auto& c) -> auto& { return c.gizmo_mode; });
  };
  return {"Edit",
          {{{"edit.undo", "Undo", "Ctrl+Z", [](Controls& c) { c.undo(); },
             [](const Controls& c) {
               return unless(c.history.can_undo(), "There is nothing to undo.");
             }},
            {"edit.redo", "Redo", "Ctrl+Shift+Z", [](Controls& c) { c.redo(); },
             [](const Controls& c) {
               return unless(c.history.can_redo(), "There is nothing to redo.");
             }}},
           {{"edit.remove_floaters", "Remove floaters", "Ctrl+F",
             [](Controls& c) { c.edit_model(edit::EraseFloaters{c.floaters}); },
             needs_all<needs_field, needs_no_job>},
            edit_tool_action("edit.eraser", "Eraser", "Shift+X", EditTool::kEraser)},
           {{"edit.crop", "Crop to a box", "B",
             [](Controls& c) {
               c.crop.edit().on = !c.crop->on;
               if (!c.crop->on) return;
               c.page = Page::kEdit;
               c.edit_tools.take_up(EditTool::kNone);
             },
             nullptr, [](const Controls& c) { return c.crop->on; }},
            gizmo("edit.handles_move", {GizmoMode::kMove, "Move gizmo", "", "Z"}),
            gizmo("edit.handles_turn", {GizmoMode::kTurn, "Rotate gizmo", "", "X"})}}};
}

Menu select_menu() {
  return {"Select",
          {{edit_tool_action("select.box", "Box", "Shift+B", EditTool::kBox),
            edit_tool_action("select.lasso", "Lasso", "Q", EditTool::kLasso),
            edit_tool_action("select.brush", "Brush", "Y", EditTool::kBrush)},
           {{"select.all", "All", "Ctrl+A", selecting({SelectMode::kReplace}), needs_no_mesh},
            {"select.none", "None", "Ctrl+Shift+A", selecting({SelectMode::kSubtract}),
             needs_selection},
            {"select.invert", "Invert", "Ctrl+I", selecting({SelectMode::kInvert}), needs_no_mesh},
            {"select.surroundings", "All but the subject", "I",
             selecting({.what = edit::Surroundings{}}), needs_all<needs_field, needs_no_job>}},
           {{"select.remove", "Remove the selection", "Del",
             [](Controls& c) { c.edit_model(edit::EraseSelection{}); },
             needs_all<needs_selection, needs_edit_page>}}}};
}

Menu world_menu() {
  const auto tool = [](const char* id, const char* label, const char* key, WorldTool which) {
    return Action{id,      label,
                  key,     [=](Controls& c) { toggle_world_tool(c, which); },
                  nullptr, [=](const Controls& c) { return c.world.tool == which; }};
  };
  Action grid = toggle_action(
      "world.grid", "Always show the grid", "H",
      [](auto& c) -> auto& { return c.preferences.show_grid; });
  grid.need = needs_ground_or_measurements;
  return {"World",
          {{{"world.level", "Level", "L",
             [](Controls& c) {
               c.page = Page::kWorld;
               c.work.start(job::FindLevel{});
             },
             needs_no_job},
            tool("world.ground", "Level on three points", "Shift+L", WorldTool::kGround),
            tool("world.handles", "Move the origin", "Ctrl+L", WorldTool::kHandles),
            tool("world.scale", "Set the scale", "U", WorldTool::kScale),
            {"world.reset", "Use the dataset's frame", "",
             [](Controls& c) { c.world.frame.edit() = {}; }, needs_own_frame}},
           {tool("world.measure", "Measure", "Shift+M", WorldTool::kMeasure)},
           {grid}}};
}

}  // namespace hashlight::viewer
