#include <algorithm>
#include <array>

#include "viewer/tools/gizmo.h"
#include "viewer/tools/tools.h"

namespace hashlight::viewer {

void axes_tool(Controls& controls, const Overlay& overlay, Pointer& pointer) {
  // The Video page shows the picture as it will be filmed.
  if (controls.page == Page::kPath || controls.has_dialog()) return;
  const float arm = em(1.5F), radius = em(0.5F);
  const ImVec2 middle{overlay.area().end().x - em(2.5F), overlay.area().end().y - em(2.5F)};

  struct End {
    int axis;
    double sign;
    Vec3d seen;  ///< In the camera's axes.
  };
  std::array<End, 6> ends{};
  for (int i = 0; i < 6; ++i) {
    const double sign = i < 3 ? 1 : -1;
    ends.at(i) = {i % 3, sign, transpose(overlay.eye().rotation) * kUnitAxes[i % 3] * sign};
  }
  const auto place_of = [&](const End& end) {
    return ImVec2{middle.x + arm * static_cast<float>(end.seen.x),
                  middle.y - arm * static_cast<float>(end.seen.y)};
  };
  std::ranges::sort(ends, {}, [](const End& end) { return end.seen.z; });
  const auto under = std::find_if(ends.rbegin(), ends.rend(), [&](const End& end) {
    return distance_between({place_of(end).x, place_of(end).y}, pointer.at()) < radius;
  });
  const auto grip = pointer.offer_click(under != ends.rend());
  if (grip.pressed) controls.navigation.look_from(kUnitAxes[under->axis] * under->sign);

  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddCircleFilled(middle, arm + 1.4F * radius, IM_COL32(20, 21, 24, 130));
  for (const End& end : ends) {
    const char name[] = {static_cast<char>('X' + end.axis), '\0'};
    const bool is_lit = grip.hovered && &end == &*under;
    const ImU32 color = is_lit ? IM_COL32_WHITE : kAxisColors[end.axis];
    const ImVec2 place = place_of(end), size = ImGui::CalcTextSize(name);
    if (is_lit) ImGui::SetTooltip("Look from %s%s", end.sign > 0 ? "+" : "−", name);
    if (end.sign < 0) {
      list.AddCircle(place, 0.7F * radius, color, 0, em(0.1F));
      continue;
    }
    list.AddLine(middle, place, color, em(0.13F));
    list.AddCircleFilled(place, radius, color);
    list.AddText({place.x - size.x / 2, place.y - size.y / 2}, IM_COL32_BLACK, name);
  }
}

}  // namespace hashlight::viewer
