#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

void draw_page(Controls& controls) {
  switch (controls.page) {
    case Page::kTrain:
      return train_page(controls);
    case Page::kView:
      return view_page(controls);
    case Page::kCamera:
      return camera_page(controls);
    case Page::kEdit:
      return edit_page(controls);
    case Page::kPath:
      return path_page(controls);
    case Page::kExport:
      return export_page(controls);
    case Page::kWorld:
      return world_page(controls);
    case Page::kAsset:
      return asset_page(controls);
  }
}

/// A part of the panel that scrolls by itself.
template <typename Contents>
void padded_part(const char* name, float height, float top, ImGuiWindowFlags flags,
                 Contents contents) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ImGui::GetStyle().WindowPadding.x, top});
  flags |= ImGuiWindowFlags_NoNav;
#if IMGUI_VERSION_NUM < 19000
  const bool visible =
      ImGui::BeginChild(name, {0, height}, false, flags | ImGuiWindowFlags_AlwaysUseWindowPadding);
#else
  const bool visible =
      ImGui::BeginChild(name, {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding, flags);
#endif
  ImGui::PopStyleVar();
  if (visible) contents();
  ImGui::EndChild();
}

}  // namespace

void side_panel(Controls& controls) {
  const float margin = em(0.6F);
  padded_part("tabs", 2 * ImGui::GetFrameHeight() + margin + em(0.3F), margin,
              ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse,
              [&] { segments(controls.page, pages(), 4); });
  // Each page has its own scroll position and folds.
  ImGui::PushID(static_cast<int>(controls.page));
  padded_part("page", 0, em(0.2F), 0, [&] { draw_page(controls); });
  ImGui::PopID();
}

}  // namespace hashlight::viewer
