#include "viewer/panels/panels.h"

#include <algorithm>

#include "viewer/panels/photo_strip.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

template <typename Contents>
void fixed_window(const char* name, const Area& area, ImVec2 padding, ImGuiCol color,
                  Contents contents) {
  ImGui::SetNextWindowPos(area.corner);
  ImGui::SetNextWindowSize(area.size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(color));
  const bool visible =
      ImGui::Begin(name, nullptr,
                   kBareWindow | ImGuiWindowFlags_NoBringToFrontOnFocus |
                       ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
  if (visible) contents();
  ImGui::End();
}

// These take a strip off `rest`, and return it.
Area cut_left(Area& rest, float width) {
  const Area strip{rest.corner, {std::floor(width), rest.size.y}};
  rest.corner.x += strip.size.x;
  rest.size.x -= strip.size.x;
  return strip;
}

Area cut_bottom(Area& rest, float height) {
  rest.size.y -= std::floor(height);
  return {{rest.corner.x, rest.end().y}, {rest.size.x, std::floor(height)}};
}

Area draw_frame(Controls& controls, PhotoStripPanel& strip, Area rest) {
  menu_bar(controls);
  rest.corner.y = ImGui::GetFrameHeight();
  rest.size.y -= rest.corner.y;
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  fixed_window("status bar", cut_bottom(rest, em(1.75F)), {padding.x, em(0.35F)},
               ImGuiCol_MenuBarBg, [&] { status_bar(controls.work.status()); });
  fixed_window("side panel", cut_left(rest, std::min(em(22), 0.6F * rest.size.x)), {0, 0},
               ImGuiCol_WindowBg, [&] { side_panel(controls); });
  if (controls.strip.is_shown && controls.work.scene() != nullptr) {
    fixed_window("photo strip", cut_bottom(rest, PhotoStripPanel::height()), {padding.x, em(0.4F)},
                 ImGuiCol_WindowBg, [&] { strip.draw(controls); });
  }
  if (controls.page == Page::kPath) {
    fixed_window("timeline", cut_bottom(rest, em(3.5F)), {padding.x, em(0.5F)}, ImGuiCol_WindowBg,
                 [&] { timeline(controls); });
  }
  return rest;
}

}  // namespace

Area draw_panels(Controls& controls, PhotoStripPanel& strip) {
  allow_tooltips(controls.input.resting);
  Area view{{0, 0}, ImGui::GetIO().DisplaySize};
  if (controls.show_panels) view = draw_frame(controls, strip, view);
  banner(controls, view);
  shortcut_sheet(controls);
  length_dialog(controls);
  unsaved_dialog(controls);
  file_dialog(controls.chooser, controls.folder, controls.input);
  return view;
}

}  // namespace hashlight::viewer
