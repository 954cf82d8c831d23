#include <cmath>

#include "viewer/tools/tools.h"

namespace hashlight::viewer {
namespace {

constexpr double kHurry = 5;

bool button_drags(ImGuiMouseButton button) {
  return ImGui::IsMouseDown(button) || ImGui::IsMouseReleased(button);
}

void drag_camera(Controls& controls, Vec2 drag) {
  Navigation& navigation = controls.navigation;
  const bool right = button_drags(ImGuiMouseButton_Right);
  if (right && controls.render.mode == RenderMode::kSlice) {
    return navigation.focus_at(navigation.keyframe().focus_distance * std::exp(-drag.y));
  }
  const bool right_turns = right && controls.edit_tools.in_use();  // The tool has the left button.
  if ((right && !right_turns) || button_drags(ImGuiMouseButton_Middle)) {
    navigation.pan(drag);
  } else if (right_turns || button_drags(ImGuiMouseButton_Left)) {
    navigation.turn(drag);
  } else {
    return;
  }
  controls.path.set_playing(false);
}

}  // namespace

Vec3d flight_course(const Controls& controls) {
  const auto down = [&](const char* key) { return controls.input.held.contains(key) ? 1.0 : 0.0; };
  if (down("Ctrl") > 0 || controls.has_dialog() || ImGui::GetIO().WantTextInput) return {};
  return Vec3d{down("D") - down("A"), down("Space") - down("C"), down("S") - down("W")} *
         (down("Shift") > 0 ? kHurry : 1);
}

void navigation_tool(Controls& controls, const Overlay& overlay, Pointer& pointer, double seconds) {
  Navigation& navigation = controls.navigation;
  navigation.fly(flight_course(controls), seconds);
  if (!pointer.in_view()) return;
  if (const float wheel = ImGui::GetIO().MouseWheel; wheel != 0) navigation.zoom(wheel);
  if (!pointer.unclaimed()) return;

  const float height = overlay.area().size.y;
  const Vec2 drag{pointer.moved().x / height, pointer.moved().y / height};
  if (drag.x != 0 || drag.y != 0) drag_camera(controls, drag);

  if (controls.world.takes_clicks()) return;
  if (controls.input.held.contains("Shift")) {
    if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return;
    controls.pick_surface(overlay.camera_at(pointer.at()), Pick::kFocus);
  } else if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    controls.pick_surface(overlay.camera_at(pointer.at()), Pick::kAim);
  }
}

}  // namespace hashlight::viewer
