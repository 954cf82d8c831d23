// Pieces that the panels share, so that they look alike. Those that edit a value return whether it
// changed, and explain themselves in a tooltip.
#pragma once

#include <imgui.h>

#include <span>
#include <string>
#include <type_traits>

#include "viewer/display/theme.h"
#include "viewer/state/actions.h"

namespace hashlight::viewer {

inline constexpr ImGuiWindowFlags kBareWindow = ImGuiWindowFlags_NoTitleBar |
                                                ImGuiWindowFlags_NoResize |
                                                ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav;

void title_text(const char* text);
void heading(const std::string& text);
/// A heading with some space above.
void section(const char* title);
/// A section for experts, which starts closed. Returns whether it is open.
bool fold(const char* title);
/// A label on the left and its value on the right.
void fact(const char* label, const std::string& value);
/// Quiet text that wraps.
void hint(const std::string& text);
void wrapped_text(const std::string& text, const ImVec4& color);
/// Explains the last widget while the pointer rests on it.
void tooltip(const std::string& text, const std::string& key = "");
/// Disables the widgets within its life if there is an `obstacle`. Their tooltips then state that.
class Blocked {
 public:
  explicit Blocked(const char* obstacle);
  Blocked(const Blocked&) = delete;
  Blocked& operator=(const Blocked&) = delete;
  ~Blocked();

 private:
  const char* outer_;
};
/// Once a frame: tooltips wait for the pointer to rest.
void allow_tooltips(bool allowed);
void thin_progress_bar(float share);
/// As "reading photos: 40%, about 0:12 left".
std::string stage_text(const TaskProgress& task);
/// Stands in for a picture that is missing.
void empty_picture(const Area& area, const std::string& text);
void picture_rim(const Area& area, const ImVec4& color);
/// As "1:05" or "2:01:05".
std::string clock_text(double seconds);

/// Makes the next widget one of `count` that share a line evenly. Returns its width.
float column(int index, int count);
/// The button that the user most likely wants.
bool main_button(const char* text, float width);
/// A button for the action of this identifier, lit while that is checked.
void action_button(Controls& controls, const char* id, const char* text, float width,
                   const char* explanation);
void action_checkbox(Controls& controls, const char* id, const char* explanation);

/// Writes the label of the next widget, and returns that widget's hidden name.
std::string labelled(const char* label);

template <typename T>
struct Range {
  T low, high;
  bool logarithmic = false;
};
bool slider(const char* label, float& value, Range<float> range, const char* format,
            const char* explanation);
bool slider(const char* label, double& value, Range<double> range, const char* format,
            const char* explanation);
bool slider(const char* label, int& value, Range<int> range, const char* format,
            const char* explanation);
/// Shows a share as a percentage, up to `most` of them.
bool percent_slider(const char* label, float& share, float most, const char* explanation);
bool checkbox(const char* label, bool& value, const char* explanation);
/// Three numbers, which a drag changes by `step` a pixel.
bool vector_field(const char* label, Vec3d& value, double step, const char* explanation);
/// A width and a height in pixels, with a list of common ones.
void size_fields(int& width, int& height);

bool segment(const char* text, bool lit, float width);

/// One button for each choice, in rows of `columns`. Those that have an `obstacle` are blocked.
template <typename T>
bool segments(T& value, std::type_identity_t<std::span<const Choice<T>>> choices, int columns,
              const std::type_identity_t<std::function<const char*(T)>>& obstacle = {}) {
  const T before = value;
  int index = 0;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.2F), em(0.2F)});
  for (const Choice<T>& choice : choices) {
    const float width = column(index++ % columns, columns);
    const Blocked blocked(obstacle ? obstacle(choice.value) : nullptr);
    if (segment(choice.label, choice.value == before, width)) value = choice.value;
    tooltip(choice.explanation, choice.key);
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
  return value != before;
}

template <typename T>
bool drop_down(const char* label, T& value,
               std::type_identity_t<std::span<const Choice<T>>> choices, const char* explanation) {
  const T before = value;
  const char* shown = "Other";
  for (const Choice<T>& choice : choices) {
    if (choice.value == value) shown = choice.label;
  }
  if (!ImGui::BeginCombo(labelled(label).c_str(), shown, ImGuiComboFlags_HeightLarge)) {
    tooltip(explanation);
    return false;
  }
  for (const Choice<T>& choice : choices) {
    if (ImGui::Selectable(choice.label, choice.value == before)) value = choice.value;
    tooltip(choice.explanation);
  }
  ImGui::EndCombo();
  return value != before;
}

/// Shows a dialog in the middle of the window while it is `wanted`. If this returns true, draw its
/// contents and call `ImGui::EndPopup`. A height of 0 fits them.
bool begin_dialog(const char* name, bool wanted, ImVec2 size);
/// Whether this key was pressed. It then counts for nothing else.
bool take_key(Input& input, std::string_view key);
inline bool take_key(Controls& controls, std::string_view key) {
  return take_key(controls.input, key);
}

}  // namespace hashlight::viewer
