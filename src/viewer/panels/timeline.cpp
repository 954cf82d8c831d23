#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

/// The line along which time runs.
struct Track {
  float left, right, y;
  double seconds;

  float x_of(double time) const {
    return std::round(std::lerp(left, right, seconds > 0 ? static_cast<float>(time / seconds) : 0));
  }
  double pointer_time() const { return (ImGui::GetMousePos().x - left) / (right - left) * seconds; }
};

void draw_ticks(const Track& track) {
  if (track.seconds <= 0) return;
  // The least of 1, 2 or 5 times a power of ten that leaves room for the numbers.
  const double least = track.seconds * em(3.5F) / (track.right - track.left);
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double step = power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
  for (int tick = 0; tick * step <= track.seconds * 1.0001; ++tick) {
    const std::string text = fmt::format("{:g}", tick * step);
    const float x = track.x_of(tick * step) - ImGui::CalcTextSize(text.c_str()).x / 2;
    ImGui::GetWindowDrawList()->AddText({std::round(x), track.y + em(0.6F)},
                                        ImGui::GetColorU32(ImGuiCol_TextDisabled), text.c_str());
  }
}

void key_marker(PathEditor& editor, int key, const Track& track) {
  const float x = track.x_of(editor.time_of(key)), y = track.y, size = em(0.45F);
  ImGui::SetCursorScreenPos({x - size, y - size});
  ImGui::PushID(key);
  ImGui::InvisibleButton("key", {2 * size, 2 * size});
  ImGui::PopID();
  tooltip("Click to look through this key. Drag to change its time.");
  if (ImGui::IsItemActivated()) editor.go_to_key(key);
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    editor.slide_key(key, track.pointer_time());
    editor.go_to_key(key);
  }
  const bool lit = key == editor.selected() || ImGui::IsItemHovered();
  ImGui::GetWindowDrawList()->AddQuadFilled(
      {x, y - size}, {x + size, y}, {x, y + size}, {x - size, y},
      lit ? IM_COL32_WHITE : ImGui::GetColorU32(kAccentColor));
}

}  // namespace

void timeline(Controls& controls) {
  PathEditor& editor = controls.path;
  action_button(controls, "path.play", editor.playing() ? "Stop" : "Play", em(3.5F),
                "Preview the path.");
  ImGui::SameLine();
  if (editor.count() == 0) return ImGui::TextDisabled("No keys yet. K adds the current view.");
  ImGui::Text("%.2f s", editor.playhead());
  ImGui::SameLine(em(9));

  const Area area{ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail()};
  if (area.size.x < em(3) || area.size.y < 1) return ImGui::NewLine();
  const Track track{area.corner.x + em(0.5F), area.end().x - em(0.5F),
                    std::round(area.corner.y + ImGui::GetFrameHeight() / 2),
                    editor.get().seconds()};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddLine({track.left, track.y}, {track.right, track.y}, ImGui::GetColorU32(ImGuiCol_Button),
               em(0.25F));
  draw_ticks(track);
  const float playhead = track.x_of(editor.playhead());
  list.AddLine({playhead, track.y - em(0.8F)}, {playhead, track.y + em(0.6F)},
               ImGui::GetColorU32(kHeldOutColor), em(0.13F));

  // The keys come first, which lets them have the mouse.
  for (int key = 0; key < editor.count(); ++key) key_marker(editor, key, track);
  ImGui::SetCursorScreenPos(area.corner);
  ImGui::InvisibleButton("track", area.size);
  if (ImGui::IsItemActive()) {
    editor.set_playing(false);
    editor.seek(track.pointer_time());
  }
}

}  // namespace hashlight::viewer
