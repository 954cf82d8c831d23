#pragma once

#include <imgui.h>

namespace hashlight {

inline const ImVec4 kAccentColor{1.0F, 0.72F, 0.28F, 1};
inline const ImVec4 kErrorColor{1.0F, 0.52F, 0.47F, 1};

/// Sets Dear ImGui's font, colours and spacing, for a screen that magnifies by `scale`.
void apply_theme(float scale);

/// A length in heights of the font, so that layouts follow the screen's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

}  // namespace hashlight
