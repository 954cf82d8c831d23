#include "viewer/panels/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>

namespace hashlight::viewer {
namespace {

bool tooltips_allowed = false;
const char* present_obstacle = nullptr;

template <typename T>
bool any_slider(const char* label, ImGuiDataType type, T& value, Range<T> range, const char* format,
                const char* explanation) {
  const ImGuiSliderFlags flags =
      ImGuiSliderFlags_AlwaysClamp | (range.logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
  const bool changed = ImGui::SliderScalar(labelled(label).c_str(), type, &value, &range.low,
                                           &range.high, format, flags);
  tooltip(explanation);
  return changed;
}

ImVec4 mixed(const ImVec4& a, const ImVec4& b, float share_of_b) {
  return {std::lerp(a.x, b.x, share_of_b), std::lerp(a.y, b.y, share_of_b),
          std::lerp(a.z, b.z, share_of_b), 1};
}

bool tinted_button(const char* text, float width, const ImVec4& face, const ImVec4& ink) {
  ImGui::PushStyleColor(ImGuiCol_Button, face);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, mixed(face, {1, 1, 1, 1}, 0.1F));
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, mixed(face, {1, 1, 1, 1}, 0.2F));
  ImGui::PushStyleColor(ImGuiCol_Text, ink);
  const bool pressed = ImGui::Button(text, {width, 0});
  ImGui::PopStyleColor(4);
  return pressed;
}

}  // namespace

void title_text(const char* text) {
  ImGui::PushFont(title_font());
  ImGui::TextUnformatted(text);
  ImGui::PopFont();
}

void heading(const std::string& text) {
  ImGui::PushFont(heading_font());
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopFont();
}

void section(const char* title) {
  ImGui::Dummy({0, em(0.2F)});
  heading(title);
}

bool fold(const char* title) {
  ImGui::Separator();
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, em(0.15F)});
  const bool open = ImGui::TreeNodeEx(title, ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                                 ImGuiTreeNodeFlags_SpanAvailWidth |
                                                 ImGuiTreeNodeFlags_FramePadding);
  ImGui::PopStyleVar();
  return open;
}

void fact(const char* label, const std::string& value) {
  ImGui::BeginGroup();
  ImGui::TextDisabled("%s", label);
  ImGui::SameLine();
  const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(value.c_str()).x;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare, 0.0F));
  ImGui::TextUnformatted(value.c_str());
  ImGui::EndGroup();
}

void hint(const std::string& text) {
  wrapped_text(text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
}

void wrapped_text(const std::string& text, const ImVec4& color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
}

void tooltip(const std::string& text, const std::string& key) {
  if (!tooltips_allowed || (text.empty() && present_obstacle == nullptr) ||
      ImGui::IsAnyMouseDown() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) {
    return;
  }
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.6F), em(0.5F)});
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(22));
  if (!text.empty()) ImGui::TextUnformatted(text.c_str());
  if (present_obstacle != nullptr) ImGui::TextColored(kAccentColor, "%s", present_obstacle);
  ImGui::PopTextWrapPos();
  if (!key.empty()) ImGui::TextDisabled("Key: %s", key.c_str());
  ImGui::EndTooltip();
  ImGui::PopStyleVar(2);
}

Blocked::Blocked(const char* obstacle) : outer_(present_obstacle) {
  ImGui::BeginDisabled(obstacle != nullptr);
  if (outer_ == nullptr) present_obstacle = obstacle;
}

Blocked::~Blocked() {
  present_obstacle = outer_;
  ImGui::EndDisabled();
}

void allow_tooltips(bool allowed) { tooltips_allowed = allowed; }

void thin_progress_bar(float share) { ImGui::ProgressBar(share, {-FLT_MIN, em(0.4F)}, ""); }

std::string stage_text(const TaskProgress& task) {
  std::string text = fmt::format("{}: {:.0f}%", task.stage, 100 * task.share);
  if (!task.seconds_left) return text;
  return fmt::format("{}, about {} left", text, clock_text(std::ceil(*task.seconds_left)));
}

void empty_picture(const Area& area, const std::string& text) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(area.corner, area.end(), ImGui::GetColorU32(ImGuiCol_FrameBg),
                     ImGui::GetStyle().FrameRounding);
  const float width = area.size.x - em(0.5F);
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, width);
  const ImVec4 clip{area.corner.x, area.corner.y, area.end().x, area.end().y};
  list.AddText(nullptr, 0,
               {std::floor(area.corner.x + (area.size.x - size.x) / 2),
                std::floor(area.corner.y + (area.size.y - size.y) / 2)},
               ImGui::GetColorU32(ImGuiCol_TextDisabled), text.c_str(), nullptr, width, &clip);
}

void picture_rim(const Area& area, const ImVec4& color) {
  ImGui::GetWindowDrawList()->AddRect(
      {area.corner.x + 1, area.corner.y + 1}, {area.end().x - 1, area.end().y - 1},
      ImGui::GetColorU32(color), ImGui::GetStyle().FrameRounding, 0, em(0.15F));
}

std::string clock_text(double seconds) {
  const auto whole = static_cast<long>(seconds);
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

float column(int index, int count) {
  if (index > 0) ImGui::SameLine();
  const auto left = static_cast<float>(count - index);
  return std::floor(
      (ImGui::GetContentRegionAvail().x - (left - 1) * ImGui::GetStyle().ItemSpacing.x) / left);
}

bool main_button(const char* text, float width) {
  return tinted_button(text, width, kAccentColor, kBackdropColor);
}

bool segment(const char* text, bool lit, float width) {
  const ImVec4& plain = ImGui::GetStyleColorVec4(ImGuiCol_Button);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  const bool pressed =
      lit ? tinted_button(text, width, mixed(plain, kAccentColor, 0.2F), kAccentColor)
          : ImGui::Button(text, {width, 0});
  ImGui::PopStyleVar();
  return pressed;
}

void action_button(Controls& controls, const char* id, const char* text, float width,
                   const char* explanation) {
  const Action& action = action_by_id(id);
  const Blocked blocked(action.obstacle(controls));
  ImGui::PushID(id);
  const bool pressed = segment(text, action.checked && action.checked(controls), width);
  ImGui::PopID();
  tooltip(explanation, action.key);
  if (pressed) action.perform(controls);
}

void action_checkbox(Controls& controls, const char* id, const char* explanation) {
  const Action& action = action_by_id(id);
  const Blocked blocked(action.obstacle(controls));
  bool checked = action.checked(controls);
  if (ImGui::Checkbox(action.label.c_str(), &checked)) action.perform(controls);
  tooltip(explanation, action.key);
}

std::string labelled(const char* label) {
  const float start = ImGui::GetCursorPosX(), width = ImGui::GetContentRegionAvail().x;
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(label);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + std::floor(0.4F * width)));
  ImGui::SetNextItemWidth(-FLT_MIN);
  return std::string("##") + label;
}

bool slider(const char* label, float& value, Range<float> range, const char* format,
            const char* explanation) {
  return any_slider(label, ImGuiDataType_Float, value, range, format, explanation);
}

bool slider(const char* label, double& value, Range<double> range, const char* format,
            const char* explanation) {
  return any_slider(label, ImGuiDataType_Double, value, range, format, explanation);
}

bool slider(const char* label, int& value, Range<int> range, const char* format,
            const char* explanation) {
  return any_slider(label, ImGuiDataType_S32, value, range, format, explanation);
}

bool percent_slider(const char* label, float& share, float most, const char* explanation) {
  float percent = 100 * share;
  if (!slider(label, percent, {0, most, true}, "%.2f%%", explanation)) return false;
  share = percent / 100;
  return true;
}

bool checkbox(const char* label, bool& value, const char* explanation) {
  const bool changed = ImGui::Checkbox(label, &value);
  tooltip(explanation);
  return changed;
}

bool vector_field(const char* label, Vec3d& value, double step, const char* explanation) {
  double numbers[] = {value.x, value.y, value.z};
  const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(step))), 0, 9);
  for (double& number : numbers) {
    if (std::abs(number) < std::pow(10, -decimals) / 2) number = 0;  // Or it would show as −0.
  }
  ImGui::TextUnformatted(label);
  ImGui::SetNextItemWidth(-FLT_MIN);
  const bool changed = ImGui::DragScalarN(fmt::format("##{}", label).c_str(), ImGuiDataType_Double,
                                          numbers, 3, static_cast<float>(step), nullptr, nullptr,
                                          fmt::format("%.{}f", decimals).c_str());
  tooltip(explanation);
  if (!changed || !std::isfinite(numbers[0] + numbers[1] + numbers[2])) return false;
  value = {numbers[0], numbers[1], numbers[2]};
  return true;
}

void size_fields(int& width, int& height) {
  using Size = std::pair<int, int>;
  static constexpr Choice<Size> kSizes[] = {
      {{640, 360}, "Preview"},        {{1280, 720}, "HD"},      {{1920, 1080}, "Full HD"},
      {{3840, 2160}, "4K"},           {{1080, 1080}, "Square"}, {{1080, 1920}, "Portrait"},
      {{4096, 2048}, "360° panorama"}};
  Size size{width, height};
  drop_down("Size", size, kSizes, "Common sizes. Any other can be typed below.");
  int pixels[] = {size.first, size.second};
  ImGui::InputInt2(labelled("Pixels").c_str(), pixels);
  tooltip("Width and height.");
  width = std::clamp(pixels[0], 2, kMaxPictureSide);
  height = std::clamp(pixels[1], 2, kMaxPictureSide);
}

bool begin_dialog(const char* name, bool wanted, ImVec2 size) {
  if (wanted && !ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(
      {std::min(size.x, window.x - em(1)), std::min(size.y, window.y - em(1))});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
  const bool open = ImGui::BeginPopupModal(name, nullptr, kBareWindow);
  ImGui::PopStyleVar();
  if (!open || wanted) return open;
  ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return false;
}

bool take_key(Input& input, std::string_view key) { return std::erase(input.keys, key) > 0; }

}  // namespace hashlight::viewer
