#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

void folder_bar(FileChooser& chooser) {
  if (ImGui::Button("Up")) chooser.enter(chooser.folder().parent_path());
  ImGui::SameLine();
  if (ImGui::Button("Home")) chooser.enter(home_folder());
  ImGui::SameLine();
  // The end of a long path says the most.
  std::string shown = chooser.folder();
  while (ImGui::CalcTextSize(shown.c_str()).x > ImGui::GetContentRegionAvail().x) {
    const std::size_t slash = shown.find('/', shown.find('/') + 1);
    if (slash == std::string::npos) break;
    shown.replace(0, slash, "…");
  }
  ImGui::TextUnformatted(shown.c_str());
}

void entry_icon(ImVec2 at, bool is_folder) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto point = [&](float x, float y) { return ImVec2{at.x + em(x), at.y + em(y)}; };
  if (is_folder) {
    list.AddRectFilled(point(0, 0.15F), point(0.45F, 0.4F), ImGui::GetColorU32(kAccentColor), 1);
    list.AddRectFilled(point(0, 0.3F), point(0.95F, 0.9F), ImGui::GetColorU32(kAccentColor), 1);
  } else {
    list.AddRect(point(0.15F, 0.1F), point(0.8F, 0.95F), ImGui::GetColorU32(ImGuiCol_TextDisabled));
  }
}

/// Returns the entry that was double-clicked, if any.
std::optional<FolderEntry> entry_list(FileChooser& chooser) {
  std::optional<FolderEntry> activated;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(chooser.entries().size()));
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      const FolderEntry& entry = chooser.entries()[index];
      const ImVec2 at = ImGui::GetCursorScreenPos();
      ImGui::PushID(index);
      if (ImGui::Selectable("", entry.name == chooser.name,
                            ImGuiSelectableFlags_AllowDoubleClick)) {
        if (!entry.is_folder || !chooser.request().saving()) chooser.name = entry.name;
        if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) activated = entry;
      }
      ImGui::PopID();
      entry_icon(at, entry.is_folder);
      ImGui::GetWindowDrawList()->AddText({at.x + em(1.4F), at.y},
                                          ImGui::GetColorU32(ImGuiCol_Text), entry.name.c_str());
    }
  }
  return activated;
}

/// Returns whether a file was double-clicked.
bool folder_view(FileChooser& chooser, float height) {
  std::optional<FolderEntry> activated;
  ImGui::PushID(chooser.folder().c_str());  // Each folder starts at its top.
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ImGui::GetStyleColorVec4(ImGuiCol_FrameBg));
  if (ImGui::BeginChild("entries", {0, height}, true)) activated = entry_list(chooser);
  ImGui::EndChild();
  ImGui::PopStyleColor();
  ImGui::PopID();
  if (activated && activated->is_folder) chooser.enter(chooser.folder() / activated->name);
  return activated && !activated->is_folder;
}

const char* confirm_text(const FileChooser& chooser) {
  if (chooser.request().saving()) return chooser.asks_to_replace() ? "Replace" : "Save";
  return chooser.name.empty() ? "Choose this folder" : "Open";
}

/// Keeps the window from taking other commands meanwhile.
void desktop_dialog_notice(std::optional<FileChooser>& shown, Input& input) {
  if (!begin_dialog("desktop", shown && shown->waits_for_desktop(), {em(27), 0})) return;
  heading(shown->request().title);
  hint(shown->request().hint);
  hint("Choose in the desktop's file dialog, which is a window of its own.");
  if (ImGui::Button("Use the built-in dialog", {column(0, 2), 0})) shown->stop_asking_desktop();
  if (ImGui::Button("Cancel", {column(1, 2), 0}) || take_key(input, "Esc")) shown.reset();
  if (!shown || !shown->waits_for_desktop()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace

void file_dialog(std::optional<FileChooser>& shown, std::filesystem::path& folder, Input& input) {
  if (shown && shown->hear_desktop()) {
    folder = shown->folder();
    shown.reset();
  }
  desktop_dialog_notice(shown, input);
  if (!begin_dialog("file", shown && !shown->waits_for_desktop(), {em(40), em(31)})) return;
  FileChooser& chooser = *shown;
  heading(chooser.request().title);
  folder_bar(chooser);

  const bool warns = chooser.asks_to_replace() || !chooser.problem().empty();
  const std::string note = chooser.asks_to_replace() ? chooser.name + " exists already. Replace it?"
                           : warns                   ? chooser.problem()
                                                     : chooser.request().hint;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float below = 2 * ImGui::GetFrameHeightWithSpacing() + ImGui::GetStyle().ItemSpacing.y +
                      ImGui::CalcTextSize(note.c_str(), nullptr, false, room.x).y;
  bool confirmed = folder_view(chooser, std::max(room.y - below, em(3)));

  // Typing always goes to the name, and replaces what is there.
  if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::InputTextWithHint("##name", "A name or a path", &chooser.name,
                           ImGuiInputTextFlags_AutoSelectAll);
  warns ? wrapped_text(note, kErrorColor) : hint(note);

  ImGui::Dummy({column(0, 4), 0});
  ImGui::Dummy({column(1, 4), 0});
  const bool cancelled = ImGui::Button("Cancel", {column(2, 4), 0}) || take_key(input, "Esc");
  confirmed =
      main_button(confirm_text(chooser), column(3, 4)) || take_key(input, "Enter") || confirmed;
  if (cancelled || (confirmed && chooser.confirm())) {
    if (!cancelled) folder = chooser.folder();
    shown.reset();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace hashlight::viewer
