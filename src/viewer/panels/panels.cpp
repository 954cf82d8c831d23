#include "viewer/panels/panels.h"

#include "viewer/panels/widgets.h"

namespace hashlight {
namespace {

template <typename Contents>
void fixed_window(const char* name, const Area& area, ImGuiWindowFlags flags, Contents contents) {
  ImGui::SetNextWindowPos(area.corner);
  ImGui::SetNextWindowSize(area.size);
  if (ImGui::Begin(name, nullptr, kBareWindow | ImGuiWindowFlags_NoBringToFrontOnFocus | flags)) {
    contents();
  }
  ImGui::End();
}

}  // namespace

Area draw_panels(Controls& controls) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float side_width = em(17), bar_height = em(2);
  const float height = window.y - bar_height;

  fixed_window("side panel", {{0, 0}, {side_width, height}}, 0, [&] {
    model_panel(controls);
    training_panel(controls);
    snapshot_panel(controls);
    view_panel(controls);
  });

  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ImGui::GetStyle().WindowPadding.x, em(0.5F)});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_PopupBg));
  fixed_window("status bar", {{0, height}, {window.x, bar_height}}, ImGuiWindowFlags_NoScrollbar,
               [&] { status_bar(controls.status()); });
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();

  const Area view{{side_width, 0}, {window.x - side_width, height}};
  banner(controls, view);
  unsaved_dialog(controls);
  return view;
}

}  // namespace hashlight
