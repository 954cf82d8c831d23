#include "viewer/display/theme.h"

#include <cmath>
#include <fstream>
#include <string>

namespace hashlight::viewer {
namespace {

/// Files under /usr/share/fonts, best first.
struct FontFamily {
  const char *regular, *heading;
};
constexpr FontFamily kFontFamilies[] = {
    {"truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf",
     "truetype/roboto/unhinted/RobotoTTF/Roboto-Medium.ttf"},
    {"google-roboto/Roboto-Regular.ttf", "google-roboto/Roboto-Medium.ttf"},
    {"TTF/Roboto-Regular.ttf", "TTF/Roboto-Medium.ttf"},
    {"truetype/liberation/LiberationSans-Regular.ttf",
     "truetype/liberation/LiberationSans-Bold.ttf"},
    {"truetype/dejavu/DejaVuSans.ttf", "truetype/dejavu/DejaVuSans-Bold.ttf"},
    {"dejavu-sans-fonts/DejaVuSans.ttf", "dejavu-sans-fonts/DejaVuSans-Bold.ttf"},
    {"TTF/DejaVuSans.ttf", "TTF/DejaVuSans-Bold.ttf"}};

/// Latin, Greek and Cyrillic for the names of files; punctuation; the minus sign.
constexpr ImWchar kGlyphRanges[] = {0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2027, 0x2212, 0x2212, 0};

void choose_fonts(float scale) {
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  fonts.Clear();
  const auto add = [&](const char* name, float size) {
    const std::string file = std::string("/usr/share/fonts/") + name;
    return std::ifstream(file) &&
           fonts.AddFontFromFileTTF(file.c_str(), std::round(size * scale), nullptr, kGlyphRanges);
  };
  for (const auto& [regular, heading] : kFontFamilies) {
    if (!add(regular, 16)) continue;
    add(heading, 16);
    return;
  }
  ImFontConfig built_in;
  built_in.SizePixels = std::round(13 * scale);
  fonts.AddFontDefault(&built_in);
}

ImVec4 grey(float level) { return {level, level * 1.04F, level * 1.16F, 1}; }
ImVec4 faint_accent(float alpha) { return {kAccentColor.x, kAccentColor.y, kAccentColor.z, alpha}; }

void choose_colors(ImGuiStyle& style) {
  ImVec4* colors = style.Colors;
  colors[ImGuiCol_Text] = {0.92F, 0.93F, 0.95F, 1};
  colors[ImGuiCol_TextDisabled] = grey(0.58F);
  colors[ImGuiCol_TextSelectedBg] = faint_accent(0.35F);
  colors[ImGuiCol_WindowBg] = grey(0.11F);
  colors[ImGuiCol_PopupBg] = colors[ImGuiCol_MenuBarBg] = grey(0.15F);
  colors[ImGuiCol_Border] = colors[ImGuiCol_Separator] = grey(0.22F);
  colors[ImGuiCol_FrameBg] = grey(0.06F);
  colors[ImGuiCol_FrameBgHovered] = colors[ImGuiCol_FrameBgActive] = grey(0.08F);
  colors[ImGuiCol_Button] = colors[ImGuiCol_Header] = grey(0.22F);
  colors[ImGuiCol_ButtonHovered] = colors[ImGuiCol_HeaderHovered] = grey(0.29F);
  colors[ImGuiCol_ButtonActive] = colors[ImGuiCol_HeaderActive] = grey(0.35F);
  colors[ImGuiCol_SliderGrab] = faint_accent(0.3F);
  colors[ImGuiCol_SliderGrabActive] = faint_accent(0.6F);
  colors[ImGuiCol_CheckMark] = colors[ImGuiCol_PlotHistogram] = kAccentColor;
  colors[ImGuiCol_ScrollbarBg] = {0, 0, 0, 0};
  colors[ImGuiCol_ScrollbarGrab] = grey(0.29F);
  colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.55F};
}

}  // namespace

void apply_theme(float scale, float pixels_per_unit) {
  choose_fonts(scale * pixels_per_unit);
  ImGui::GetIO().FontGlobalScale = 1 / pixels_per_unit;
  ImGuiStyle& style = ImGui::GetStyle();
  style = {};
  choose_colors(style);
  style.WindowPadding = {14, 12};
  style.FramePadding = {8, 5};
  style.ItemSpacing = {8, 6};
  style.ItemInnerSpacing = {6, 4};
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 11;
  style.GrabMinSize = 6;
  style.FrameRounding = style.PopupRounding = style.ChildRounding = style.GrabRounding = 4;
  style.ScaleAllSizes(scale);
}

}  // namespace hashlight::viewer
