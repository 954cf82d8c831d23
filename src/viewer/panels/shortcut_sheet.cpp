#include <algorithm>
#include <vector>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

struct ShortcutGroup {
  const char* title;
  std::vector<std::pair<std::string, std::string>> lines;
};

std::vector<ShortcutGroup> shortcut_groups() {
  std::vector<ShortcutGroup> groups{{"Moving",
                                     {{"Orbit, or look around", "Drag"},
                                      {"Pan", "Middle or right drag"},
                                      {"Zoom", "Wheel"},
                                      {"Centre on a surface", "Double-click"},
                                      {"Focus on a surface", "Shift+click"},
                                      {"Move", "W A S D"},
                                      {"Rise, sink", "Space, C"},
                                      {"Move faster", "Shift"},
                                      {"Type into a slider", "Ctrl+click"}}}};
  for (const Menu& menu : menus()) {
    ShortcutGroup& group = groups.emplace_back(ShortcutGroup{menu.name, {}});
    for (const std::vector<Action>& actions : menu.groups) {
      for (const Action& action : actions) {
        if (!action.key.empty()) group.lines.emplace_back(action.label, action.key);
      }
    }
  }
  return groups;
}

/// Fills columns of about equal length.
void shortcut_columns(const std::vector<ShortcutGroup>& groups) {
  const int columns = std::clamp(static_cast<int>(ImGui::GetContentRegionAvail().x / em(17)), 1, 4);
  std::size_t total = 0, done = 0;
  for (const ShortcutGroup& group : groups) total += group.lines.size() + 2;
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(1), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.5F), em(0.22F)});
  if (ImGui::BeginTable("groups", columns, ImGuiTableFlags_SizingStretchSame)) {
    ImGui::TableNextColumn();
    for (const auto& [title, lines] : groups) {
      const auto wanted = static_cast<int>((done + lines.size() / 2) * columns / total);
      if (wanted > ImGui::TableGetColumnIndex()) ImGui::TableNextColumn();
      section(title);
      for (const auto& [label, key] : lines) fact(label.c_str(), key);
      done += lines.size() + 2;
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar(2);
}

}  // namespace

void shortcut_sheet(Controls& controls) {
  if (!begin_dialog("shortcuts", controls.show_shortcuts, {em(76), em(45)})) return;
  if (ImGui::BeginChild("list", {0, -ImGui::GetFrameHeightWithSpacing()})) {
    shortcut_columns(shortcut_groups());
  }
  ImGui::EndChild();
  if (ImGui::Button("Close", {column(0, 1), 0}) || take_key(controls, "Esc") ||
      take_key(controls, "Enter") || take_key(controls, "F1")) {
    controls.show_shortcuts = false;
  }
  ImGui::EndPopup();
}

}  // namespace hashlight::viewer
