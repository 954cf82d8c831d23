#include "viewer/state/actions.h"

#include <algorithm>
#include <stdexcept>

#include "viewer/state/menus/menus.h"

namespace hashlight::viewer {
namespace {

template <typename Matches>
const Action* find_action(Matches matches) {
  for (const Menu& menu : menus()) {
    for (const std::vector<Action>& group : menu.groups) {
      const auto found = std::ranges::find_if(group, matches);
      if (found != group.end()) return &*found;
    }
  }
  return nullptr;
}

}  // namespace

void Action::perform(Controls& controls) const {
  controls.attempt([&] { run(controls); });
  controls.end_step();
}

const std::vector<Menu>& menus() {
  static const std::vector<Menu> all{
      file_menu(),
      edit_menu(),
      select_menu(),
      world_menu(),
      training_menu(),
      view_menu(),
      camera_menu(),
      path_menu(),
      asset_menu(),
      window_menu(),
      {"Help",
       {{{"help.keys", "Mouse and keys", "F1", [](Controls& c) { c.show_shortcuts = true; }}}}}};
  return all;
}

const Action& action_by_id(std::string_view id) {
  const Action* const action = find_action([&](const Action& one) { return one.id == id; });
  if (action == nullptr) throw std::logic_error("there is no action " + std::string(id));
  return *action;
}

void obey_keys(Controls& controls, bool typing) {
  for (const std::string& pressed : std::exchange(controls.input.keys, {})) {
    const std::string key = pressed == "`" ? "Tab" : pressed;
    if (key != "Ctrl+Q" && (controls.has_dialog() || (typing && key != "Ctrl+S"))) {
      controls.input.keys.push_back(pressed);
      continue;
    }
    if (key == "Esc") {
      controls.notice.reset();
      controls.world.take_up(WorldTool::kNone);
      controls.edit_tools.take_up(EditTool::kNone);
    }
    // Actions of different pages may share a key.
    const Action* const action =
        find_action([&](const Action& one) { return one.key == key && one.available(controls); });
    if (action != nullptr) action->perform(controls);
  }
}

}  // namespace hashlight::viewer
