#include <algorithm>
#include <cmath>

#include "viewer/tools/gizmo.h"
#include "viewer/tools/tools.h"

namespace hashlight::viewer {
namespace {

constexpr int kGridCells = 12;  ///< From the origin to the grid's rim.

/// 1, 2 or 5 times a power of ten, and no more than `most`.
double round_length(double most) {
  const double decade = std::pow(10, std::floor(std::log10(most)));
  return decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
}

ImU32 faded(ImU32 color, double share) {
  return (color & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * share) << IM_COL32_A_SHIFT;
}

/// It fades towards its rim, and its squares suit the camera's distance.
void draw_ground_grid(const Controls& controls, const Overlay& overlay, const Pose& ground) {
  const double distance = length(overlay.eye().position - ground.position);
  const double cell = round_length(std::max(distance, 0.05 * controls.navigation.scene_size()) / 7);
  const auto at = [&](int axis, double along, double across) {
    const Vec3d local = axis == 0 ? Vec3d{along, across, 0} : Vec3d{across, along, 0};
    return ground.position + ground.rotation * local * cell;
  };
  for (const int axis : {0, 1}) {
    for (int across = -kGridCells; across <= kGridCells; ++across) {
      for (int along = -kGridCells; along < kGridCells; ++along) {
        const double strength = 1 - std::pow(std::hypot(along + 0.5, across) / kGridCells, 2);
        if (strength <= 0) continue;
        const ImU32 color =
            across == 0 ? faded(kAxisColors[axis], strength) : faded(IM_COL32_WHITE, strength / 2);
        overlay.line(at(axis, along, across), at(axis, along + 1, across), color,
                     across == 0 ? 2 : 1);
      }
    }
  }
  const Area& area = overlay.area();
  overlay.label({area.corner.x + em(0.6F), area.end().y - em(0.6F)}, {0, 1},
                "Grid: " + length_text(controls, cell));
}

void draw_point(const Overlay& overlay, Vec3d point) {
  overlay.point(point, em(0.22F), ImGui::GetColorU32(kMeasureColor), Behind::kDim);
}

void draw_measurement(const Controls& controls, const Overlay& overlay, const Measurement& one) {
  overlay.line(one.from, one.to, kRimColor, 3.5F, Behind::kFaint);
  overlay.line(one.from, one.to, ImGui::GetColorU32(kMeasureColor), 2, Behind::kFaint);
  draw_point(overlay, one.from);
  draw_point(overlay, one.to);
  if (const auto place = overlay.project((one.from + one.to) / 2)) {
    overlay.label(*place, {0.5F, 1.3F}, length_text(controls, length(one.to - one.from)));
  }
}

/// The frame changes only when the button is let go, since the handles would move along with it.
void drag_ground(Controls& controls, const Overlay& overlay, Pointer& pointer) {
  std::optional<Pose>& dragged = controls.world.dragged;
  const Pose pose = dragged.value_or(ground_pose(controls));
  if (const auto next = pose_gizmo(pose, controls.gizmo_mode, overlay, pointer)) dragged = next;
  if (!dragged || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  set_ground(controls, *std::exchange(dragged, std::nullopt));
}

void take_clicks(Controls& controls, const Overlay& overlay, Pointer& pointer) {
  const std::vector<Vec3d>& clicks = controls.world.clicks;
  for (std::size_t i = 0; i < clicks.size(); ++i) {
    if (i > 0)
      overlay.line(clicks[i - 1], clicks[i], ImGui::GetColorU32(kMeasureColor), 2, Behind::kFaint);
    draw_point(overlay, clicks[i]);
  }
  const auto grip = pointer.offer_click(overlay.area().contains({pointer.at().x, pointer.at().y}));
  if (grip.pressed) controls.pick_surface(overlay.camera_at(pointer.at()), Pick::kWorld);
  const auto last = clicks.empty() ? std::nullopt : overlay.project(clicks.back());
  if (grip.hovered && last) {
    ImGui::GetBackgroundDrawList()->AddLine({last->x, last->y}, {pointer.at().x, pointer.at().y},
                                            ImGui::GetColorU32(kMeasureColor));
  }
}

}  // namespace

void world_tool(Controls& controls, const Overlay& overlay, Pointer& pointer) {
  const World& world = controls.world;
  if (controls.page != Page::kWorld && !controls.preferences.show_grid) return;
  if (controls.work.model().frame.is_level || world.tool == WorldTool::kHandles) {
    draw_ground_grid(controls, overlay, world.dragged.value_or(ground_pose(controls)));
  }
  for (const Measurement& one : *world.measurements) draw_measurement(controls, overlay, one);
  if (world.tool == WorldTool::kHandles) drag_ground(controls, overlay, pointer);
  if (world.takes_clicks()) take_clicks(controls, overlay, pointer);
}

}  // namespace hashlight::viewer
