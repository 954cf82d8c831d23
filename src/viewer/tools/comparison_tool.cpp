#include <algorithm>

#include "viewer/tools/tools.h"

namespace hashlight::viewer {

void comparison_tool(Controls& controls, const Overlay& overlay, Pointer& pointer) {
  PhotoBrowser& photos = controls.photos;
  const Area& area = overlay.area();
  const Frame& frame = *photos.current();
  const float margin = em(0.6F), bottom = area.end().y - margin;
  const std::string name = frame.image + (frame.split == Split::kTrain ? "" : " (held out)");
  overlay.label({area.corner.x + margin, bottom}, {0, 1}, name);
  if (photos.view() == PhotoView::kError) {
    return overlay.label({area.end().x - margin, bottom}, {1, 1}, "Error: black 0, white 25%");
  }

  // Anywhere on the picture: leaving the photo by a slip of the hand would be a nuisance.
  const float share = (pointer.at().x - area.corner.x) / area.size.x;
  const auto grip = pointer.offer_drag("wipe", 0, true);
  if (grip.hovered) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (grip.held) photos.wipe = std::clamp(share, 0.0F, 1.0F);

  const float x = std::floor(area.corner.x + photos.wipe * area.size.x);
  ImGui::GetBackgroundDrawList()->AddLine({x, area.corner.y}, {x, area.end().y}, IM_COL32_WHITE);
  overlay.dot({x, area.corner.y + area.size.y / 2}, em(0.4F), IM_COL32_WHITE);
  overlay.label({x - margin, area.corner.y + margin}, {1, 0}, "Photo");
  overlay.label({x + margin, area.corner.y + margin}, {0, 0}, "Model");
}

}  // namespace hashlight::viewer
