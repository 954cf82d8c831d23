#include <algorithm>

#include "viewer/tools/gizmo.h"
#include "viewer/tools/tools.h"

namespace hashlight::viewer {
namespace {

void draw_path_curve(const CameraPath& path, const Overlay& overlay, double clearance) {
  const int pieces = std::min(static_cast<int>(path.keys.size()) * 24, 2000);
  Vec3d start;
  for (int i = 0; i <= pieces; ++i) {
    const Vec3d end = path.at(path.keys.front().time + path.seconds() * i / pieces).pose.position;
    if (i > 0 && length(end - overlay.eye().position) > clearance) {
      overlay.line(start, end, IM_COL32(255, 255, 255, 200), 1.5F);
    }
    start = end;
  }
}

}  // namespace

void path_tool(Controls& controls, const Overlay& overlay, Pointer& pointer) {
  PathEditor& editor = controls.path;
  if (controls.page != Page::kPath || editor.count() == 0 || editor.playing()) return;
  const double depth = 0.08 * controls.navigation.scene_size();
  const auto in_sight = [&](const Pose& pose) {
    return length(pose.position - overlay.eye().position) > 2 * depth;
  };
  draw_path_curve(editor.get(), overlay, 2 * depth);

  if (const Pose& pose = editor.get().keys[editor.selected()].pose; in_sight(pose)) {
    if (const auto dragged = pose_gizmo(pose, controls.gizmo_mode, overlay, pointer)) {
      editor.path.edit().keys[editor.selected()].pose = *dragged;
    }
  }
  for (int index = 0; index < editor.count(); ++index) {
    const Keyframe& key = editor.get().keys[index];
    const auto place = overlay.project(key.pose.position);
    if (!place || !in_sight(key.pose)) continue;
    const auto grip = pointer.offer_click(distance_between(*place, pointer.at()) < em(0.8F));
    if (grip.pressed) editor.select(index);
    const bool lit = grip.hovered || index == editor.selected();
    const ImU32 color = lit ? IM_COL32_WHITE : ImGui::GetColorU32(kAccentColor);
    const Intrinsics in = camera_of(key, controls.video.width, controls.video.height).intrinsics;
    overlay.frustum(key.pose, {in.cx / in.fx, in.cy / in.fy}, depth, color,
                    lit ? Behind::kDim : Behind::kHidden);
    overlay.point(key.pose.position, em(0.2F), color, Behind::kDim);
  }
}

}  // namespace hashlight::viewer
