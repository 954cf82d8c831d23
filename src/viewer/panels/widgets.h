// Pieces that the panels share, so that they look alike.
#pragma once

#include <imgui.h>

#include <string>

#include "viewer/theme.h"

namespace hashlight {

inline constexpr ImGuiWindowFlags kBareWindow =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

void section(const char* title);
/// A label on the left and its value on the right.
void fact(const char* label, const std::string& value);
/// Quiet text that wraps.
void hint(const std::string& text);
void error_text(const std::string& text);
/// Explains the last widget while the pointer is on it.
void tooltip(const char* text);
/// As wide as the panel.
bool wide_button(const char* label);
void thin_progress_bar(float share);

}  // namespace hashlight
