#include "session/safekeeping.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/documents.h"

namespace hashlight::viewer {
namespace {

void recent_menu(Controls& controls) {
  if (!ImGui::BeginMenu("Open recent")) return;
  if (controls.preferences.recent.empty()) ImGui::TextDisabled("Nothing has been opened yet");
  for (const Preferences::Recent& files : controls.preferences.recent) {
    const std::string label = files.front() + (files.size() > 1 ? ", with its photos" : "");
    if (ImGui::MenuItem(label.c_str())) open_files(controls, {files.begin(), files.end()});
  }
  ImGui::EndMenu();
}

void recover_menu(Controls& controls) {
  if (!ImGui::BeginMenu("Recover")) return;
  const std::vector<FolderEntry> files = list_folder(autosave_folder());
  if (files.empty()) ImGui::TextDisabled("Nothing was left unsaved");
  for (const FolderEntry& file : files) {
    if (ImGui::MenuItem(file.name.c_str())) open_files(controls, {autosave_folder() / file.name});
  }
  ImGui::EndMenu();
}

void menu_item(Controls& controls, const Action& action) {
  const Blocked blocked(action.obstacle(controls));
  const bool checked = action.checked && action.checked(controls);
  if (ImGui::MenuItem(action.label.c_str(), action.key.c_str(), checked)) action.perform(controls);
  tooltip("");
}

void menu_items(Controls& controls, const Menu& menu) {
  for (const std::vector<Action>& group : menu.groups) {
    if (&group != &menu.groups.front()) ImGui::Separator();
    for (const Action& action : group) {
      menu_item(controls, action);
      if (action.id != "file.open_folder") continue;
      recent_menu(controls);
      recover_menu(controls);
    }
  }
}

}  // namespace

void menu_bar(Controls& controls) {
  if (!ImGui::BeginMainMenuBar()) return;
  const float gap = em(ImGui::GetWindowWidth() < em(50) ? 0.45F : 0.9F);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, ImGui::GetStyle().ItemSpacing.y});
  for (const Menu& menu : menus()) {
    if (!ImGui::BeginMenu(menu.name)) continue;
    menu_items(controls, menu);
    ImGui::EndMenu();
  }
  ImGui::PopStyleVar();
  ImGui::EndMainMenuBar();
}

}  // namespace hashlight::viewer
