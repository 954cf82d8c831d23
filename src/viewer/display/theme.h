#pragma once

#include <imgui.h>

namespace hashlight::viewer {

inline const ImVec4 kAccentColor{1.0F, 0.72F, 0.28F, 1};
inline const ImVec4 kHeldOutColor{0.42F, 0.78F, 1.0F, 1};
inline const ImVec4 kMeasureColor{0.25F, 1.0F, 0.9F, 1};
inline const ImVec4 kSelectionColor{1.0F, 0.2F, 1.0F, 0.85F};
inline const ImVec4 kErrorColor{1.0F, 0.52F, 0.47F, 1};
/// Around lines and dots, so that they show on any picture.
inline constexpr ImU32 kRimColor = IM_COL32(0, 0, 0, 160);
/// Around a picture that does not fill the view.
inline const ImVec4 kBackdropColor{0.05F, 0.052F, 0.058F, 1};

/// Sets Dear ImGui's fonts, colours and spacing, magnified by `scale`.
void apply_theme(float scale, float pixels_per_unit);

/// The second of three, unless Dear ImGui's own is the only one.
inline ImFont* title_font() {
  const auto& fonts = ImGui::GetIO().Fonts->Fonts;
  return fonts[fonts.Size / 2];
}
inline ImFont* heading_font() { return ImGui::GetIO().Fonts->Fonts.back(); }

/// A length in heights of the font, so that layouts follow the screen's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

/// A part of the window, in Dear ImGui's units from the top left.
struct Area {
  ImVec2 corner, size;

  ImVec2 end() const { return {corner.x + size.x, corner.y + size.y}; }
  bool contains(ImVec2 place) const {
    return place.x >= corner.x && place.y >= corner.y && place.x < end().x && place.y < end().y;
  }
};

}  // namespace hashlight::viewer
