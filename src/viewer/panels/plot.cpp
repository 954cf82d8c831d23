#include "viewer/panels/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "viewer/panels/widgets.h"

namespace hashlight::viewer {

void plot(const char* name, const PlotLine& line, bool logarithmic, const char* format) {
  const Area area{ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, em(5)}};
  ImGui::InvisibleButton(name, {std::max(area.size.x, 1.0F), area.size.y});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(area.corner, area.end(), ImGui::GetColorU32(ImGuiCol_FrameBg), em(0.25F));
  if (line.points.empty()) return;

  const auto level = [&](const CurvePoint& point) {
    return logarithmic ? std::log(std::max(point.value, 1e-10F)) : point.value;
  };
  const auto text = [&](const CurvePoint& point) {
    return fmt::format(fmt::runtime(format), point.value);
  };
  const auto [lowest, highest] = std::ranges::minmax(line.points, {}, level);
  const std::int64_t first = line.points.front().step, last = line.points.back().step;
  const float margin = em(0.4F);
  const float gutter = std::max(ImGui::CalcTextSize(text(highest).c_str()).x, em(2)) + 2 * margin;
  std::vector<ImVec2> places;
  for (const CurvePoint& point : line.points) {
    const float across =
        last > first ? static_cast<float>(point.step - first) / static_cast<float>(last - first)
                     : 1;
    const float up =
        (level(point) - level(lowest) + 1e-6F) / (level(highest) - level(lowest) + 2e-6F);
    places.emplace_back(std::lerp(area.corner.x + gutter, area.end().x - margin, across),
                        std::lerp(area.end().y - margin, area.corner.y + margin, up));
  }

  const ImU32 color = ImGui::GetColorU32(line.color);
  const ImU32 quiet = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  list.AddText({area.corner.x + margin, area.corner.y + margin / 2}, quiet, text(highest).c_str());
  list.AddText({area.corner.x + margin, area.end().y - em(1.2F)}, quiet, text(lowest).c_str());
  list.AddPolyline(places.data(), static_cast<int>(places.size()), color, 0, em(0.1F));

  auto marked = places.end() - 1;
  if (ImGui::IsItemHovered()) {
    marked = std::ranges::min_element(
        places, {}, [](ImVec2 place) { return std::abs(place.x - ImGui::GetMousePos().x); });
    const CurvePoint& point = line.points[marked - places.begin()];
    ImGui::SetTooltip("%s", fmt::format("{} at step {}", text(point), point.step).c_str());
  }
  list.AddCircleFilled(*marked, em(0.18F), color);
}

}  // namespace hashlight::viewer
