#include <cmath>

#include "viewer/tools/tools.h"

namespace hashlight::viewer {
namespace {

/// Adds dabs on the way to `place`, so near each other that their balls join.
void extend_stroke(std::vector<Vec2>& stroke, Vec2 place, float radius) {
  if (stroke.empty()) stroke.push_back(place);
  for (float left; (left = distance_between(stroke.back(), place)) >= radius;) {
    const Vec2 last = stroke.back();
    stroke.push_back(
        {std::lerp(last.x, place.x, radius / left), std::lerp(last.y, place.y, radius / left)});
  }
}

}  // namespace

void eraser_tool(Controls& controls, const Overlay& overlay, Pointer& pointer) {
  Eraser& eraser = controls.eraser;
  if (!eraser.on) return eraser.stroke.clear();
  const float radius = em(eraser.radius);
  const auto grip = pointer.offer_drag("eraser", 0, true);
  if (grip.held && ImGui::IsMousePosValid()) extend_stroke(eraser.stroke, pointer.at(), radius);

  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const Vec2 dab : eraser.stroke)
    list.AddCircleFilled({dab.x, dab.y}, radius, IM_COL32(255, 70, 70, 80));
  if (grip.hovered) {
    const ImVec2 place{pointer.at().x, pointer.at().y};
    list.AddCircle(place, radius, IM_COL32(0, 0, 0, 160), 0, em(0.25F));
    list.AddCircle(place, radius, IM_COL32_WHITE, 0, em(0.1F));
  }
  if (eraser.stroke.empty() || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;

  std::vector<Camera> dabs;
  for (const Vec2 dab : std::exchange(eraser.stroke, {})) {
    if (overlay.area().contains({dab.x, dab.y})) dabs.push_back(overlay.camera_at(dab));
  }
  if (!dabs.empty()) controls.erase(edit::EraseDabs{std::move(dabs), radius});
}

}  // namespace hashlight::viewer
