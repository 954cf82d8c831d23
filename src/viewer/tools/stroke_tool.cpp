// The eraser, and the box, the lasso and the brush that select. Each acts once it is let go.
#include <cmath>

#include "viewer/tools/tools.h"

namespace hashlight::viewer {
namespace {

constexpr ImU32 kErasingPaint = IM_COL32(255, 70, 70, 80);
constexpr ImU32 kSelectingPaint = IM_COL32(255, 60, 255, 60);

/// Adds points on the way to `place`, this far apart.
void extend_stroke(std::vector<Vec2>& stroke, Vec2 place, float spacing) {
  if (stroke.empty()) stroke.push_back(place);
  for (float left; (left = distance_between(stroke.back(), place)) >= spacing;) {
    const Vec2 last = stroke.back();
    stroke.push_back(
        {std::lerp(last.x, place.x, spacing / left), std::lerp(last.y, place.y, spacing / left)});
  }
}

bool paints(EditTool tool) { return tool == EditTool::kEraser || tool == EditTool::kBrush; }

void follow_pointer(EditTools& tools, Vec2 place) {
  std::vector<Vec2>& stroke = tools.stroke;
  if (tools.tool == EditTool::kBox) {
    const Vec2 start = stroke.empty() ? place : stroke.front();
    stroke = {start, {place.x, start.y}, place, {start.x, place.y}};
  } else if (paints(tools.tool)) {
    // The eraser's balls must join; the brush's points are joined by straight pieces.
    extend_stroke(stroke, place,
                  em(tools.tool == EditTool::kEraser ? tools.radius : tools.radius / 2));
  } else if (stroke.empty() || distance_between(stroke.back(), place) > em(0.3F)) {
    stroke.push_back(place);
  }
}

void draw_stroke(const EditTools& tools) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  if (paints(tools.tool)) {
    for (const Vec2 dab : tools.stroke) {
      list.AddCircleFilled({dab.x, dab.y}, em(tools.radius),
                           tools.selects() ? kSelectingPaint : kErasingPaint);
    }
    return;
  }
  for (const auto& [color, width] :
       {std::pair(kRimColor, 0.25F), std::pair(IM_COL32_WHITE, 0.1F)}) {
    // As one path it would vanish where it doubles back.
    for (std::size_t i = 0; i < tools.stroke.size(); ++i) {
      const Vec2 from = tools.stroke[i], to = tools.stroke[(i + 1) % tools.stroke.size()];
      list.AddLine({from.x, from.y}, {to.x, to.y}, color, em(width));
    }
  }
}

void draw_brush_ring(Vec2 place, float radius) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddCircle({place.x, place.y}, radius, kRimColor, 0, em(0.25F));
  list.AddCircle({place.x, place.y}, radius, IM_COL32_WHITE, 0, em(0.1F));
}

SelectMode held_select_mode(const Controls& controls) {
  if (controls.input.held.contains("Shift")) return SelectMode::kAdd;
  return controls.input.held.contains("Ctrl") ? SelectMode::kSubtract : controls.edit_tools.mode;
}

void erase_under(std::span<const Vec2> stroke, Controls& controls, const Overlay& overlay) {
  std::vector<Camera> dabs;
  for (const Vec2 dab : stroke) {
    if (overlay.area().contains({dab.x, dab.y})) dabs.push_back(overlay.camera_at(dab));
  }
  if (dabs.empty()) return;
  controls.edit_model(edit::EraseDabs{std::move(dabs), em(controls.edit_tools.radius)});
}

void select_within(std::vector<Vec2> stroke, Controls& controls, const Overlay& overlay) {
  const EditTools& tools = controls.edit_tools;
  const ImVec2 corner = overlay.area().corner;
  for (Vec2& point : stroke) point = {point.x - corner.x, point.y - corner.y};
  const Outline outline{std::move(stroke), paints(tools.tool) ? em(tools.radius) : 0};
  controls.edit_model(
      edit::Select{tools.stroke_mode, edit::Drawn{overlay.camera(), outline, tools.reach}});
}

}  // namespace

void stroke_tool(Controls& controls, const Overlay& overlay, Pointer& pointer) {
  EditTools& tools = controls.edit_tools;
  if (!tools.in_use()) return;
  const auto grip = pointer.offer_drag("stroke", 0, true);
  if (grip.pressed) tools.stroke_mode = held_select_mode(controls);
  // A stroke that was begun with another tool, or given up with Esc, does not go on.
  if (grip.held && (grip.pressed || !tools.stroke.empty()) && ImGui::IsMousePosValid()) {
    follow_pointer(tools, pointer.at());
  }
  draw_stroke(tools);
  if (grip.hovered && paints(tools.tool)) draw_brush_ring(pointer.at(), em(tools.radius));
  if (tools.stroke.empty() || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;

  std::vector<Vec2> stroke = std::exchange(tools.stroke, {});
  if (tools.selects()) return select_within(std::move(stroke), controls, overlay);
  erase_under(stroke, controls, overlay);
}

}  // namespace hashlight::viewer
