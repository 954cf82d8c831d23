#include "viewer/tools/pointer.h"

#include <imgui.h>

namespace hashlight::viewer {

void Pointer::begin_frame() {
  const ImGuiIO& io = ImGui::GetIO();
  bool pressed = false;
  for (const bool clicked : io.MouseClicked) pressed = pressed || clicked;
  at_ = {io.MousePos.x, io.MousePos.y};
  moved_ = pressed ? Vec2{} : Vec2{io.MouseDelta.x, io.MouseDelta.y};
  in_view_ = !io.WantCaptureMouse && ImGui::IsMousePosValid();
  offer_taken_ = false;
  // The frame of the release still belongs to the drag.
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
      !ImGui::IsMouseReleased(ImGuiMouseButton_Left)) {
    holder_.reset();
  }
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) holder_.reset();
}

Pointer::Grip Pointer::offer_drag(std::string_view name, int part, bool over) {
  const std::pair id(name, part);
  if (holder_) return {holder_ == id, false, holder_ == id};
  const bool pressed = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (!over || !in_view_ || offer_taken_ || (ImGui::IsAnyMouseDown() && !pressed)) return {};
  offer_taken_ = true;
  if (pressed) holder_ = id;
  return {true, pressed, pressed};
}

Pointer::Grip Pointer::offer_click(bool over) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool released = ImGui::IsMouseReleased(ImGuiMouseButton_Left);
  const bool dragged = (released || ImGui::IsMouseDown(ImGuiMouseButton_Left)) &&
                       io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] >
                           io.MouseDragThreshold * io.MouseDragThreshold;
  if (!over || !unclaimed() || offer_taken_ || dragged) return {};
  offer_taken_ = true;
  return {true, released, false};
}

}  // namespace hashlight::viewer
