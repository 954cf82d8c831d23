#include "viewer/panels/widgets.h"

#include <cfloat>

namespace hashlight {

void section(const char* title) {
  ImGui::Spacing();
  ImGui::Separator();
  ImGui::Spacing();
  ImGui::TextUnformatted(title);
}

void fact(const char* label, const std::string& value) {
  ImGui::BeginGroup();
  ImGui::TextDisabled("%s", label);
  ImGui::SameLine();
  const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(value.c_str()).x;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + spare);
  ImGui::TextUnformatted(value.c_str());
  ImGui::EndGroup();
}

void hint(const std::string& text) {
  ImGui::PushTextWrapPos();
  ImGui::TextDisabled("%s", text.c_str());
  ImGui::PopTextWrapPos();
}

void error_text(const std::string& text) {
  ImGui::PushStyleColor(ImGuiCol_Text, kErrorColor);
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
}

void tooltip(const char* text) {
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", text);
}

bool wide_button(const char* label) { return ImGui::Button(label, {-FLT_MIN, 0}); }

void thin_progress_bar(float share) { ImGui::ProgressBar(share, {-FLT_MIN, em(0.4F)}, ""); }

}  // namespace hashlight
