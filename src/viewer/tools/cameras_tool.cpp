#include <algorithm>

#include "viewer/tools/tools.h"

namespace hashlight::viewer {

void cameras_tool(Controls& controls, const Overlay& overlay, Pointer& pointer) {
  const Scene* const scene = controls.work.scene();
  if (!controls.preferences.show_cameras || scene == nullptr) return;
  const double depth = 0.06 * controls.navigation.scene_size();

  for (int index = 0; index < controls.photos.count(); ++index) {
    const Frame& frame = scene->frames[index];
    const Pose pose = controls.photos.camera_of(frame).pose;
    if (length(pose.position - overlay.eye().position) < 2 * depth) continue;  // We are inside it.
    const Vec3d middle = pose.position - pose.rotation.z * (depth / 2);
    const auto place = overlay.project(middle);
    if (!place) continue;
    const auto reach = static_cast<float>(0.6 * depth / overlay.length_at(middle, 1));
    const auto grip =
        pointer.offer_click(distance_between(*place, pointer.at()) < std::max(reach, em(0.5F)));

    const Intrinsics& in = frame.camera.intrinsics;
    const auto half = [](int pixels, float focal) {
      return std::min(static_cast<float>(pixels) / (2 * focal), 1.5F);
    };
    const ImU32 color =
        ImGui::GetColorU32(frame.split == Split::kTrain ? kAccentColor : kHeldOutColor);
    overlay.frustum(pose, {half(in.width, in.fx), half(in.height, in.fy)}, depth,
                    grip.hovered ? IM_COL32_WHITE : color,
                    grip.hovered ? Behind::kDim : Behind::kHidden);
    if (grip.hovered) ImGui::SetTooltip("%s\nClick to look from here", frame.image.c_str());
    if (grip.pressed) controls.photos.go_to(index);
  }
}

}  // namespace hashlight::viewer
