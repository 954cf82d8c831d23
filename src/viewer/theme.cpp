#include "viewer/theme.h"

#include <cmath>
#include <fstream>

namespace hashlight {
namespace {

void choose_font(float scale) {
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  for (const char* file :
       {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
        "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf"}) {
    if (std::ifstream(file) && fonts.AddFontFromFileTTF(file, std::round(16 * scale))) return;
  }
  ImFontConfig built_in;
  built_in.SizePixels = std::round(13 * scale);
  fonts.AddFontDefault(&built_in);
}

ImVec4 grey(float level) { return {level, level * 1.04F, level * 1.16F, 1}; }

void choose_colors(ImGuiStyle& style) {
  ImGui::StyleColorsDark(&style);
  ImVec4* colors = style.Colors;
  colors[ImGuiCol_Text] = {0.92F, 0.93F, 0.95F, 1};
  colors[ImGuiCol_TextDisabled] = grey(0.58F);
  colors[ImGuiCol_WindowBg] = grey(0.11F);
  colors[ImGuiCol_PopupBg] = grey(0.15F);
  colors[ImGuiCol_Border] = colors[ImGuiCol_Separator] = grey(0.22F);
  colors[ImGuiCol_FrameBg] = grey(0.06F);
  colors[ImGuiCol_FrameBgHovered] = colors[ImGuiCol_FrameBgActive] = grey(0.17F);
  colors[ImGuiCol_Button] = grey(0.22F);
  colors[ImGuiCol_ButtonHovered] = grey(0.29F);
  colors[ImGuiCol_ButtonActive] = grey(0.35F);
  colors[ImGuiCol_PlotHistogram] = kAccentColor;
  colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.55F};
}

}  // namespace

void apply_theme(float scale) {
  choose_font(scale);
  ImGuiStyle& style = ImGui::GetStyle();
  choose_colors(style);
  style.WindowPadding = {16, 14};
  style.FramePadding = {10, 6};
  style.ItemSpacing = {8, 7};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.PopupRounding = 4;
  style.ScaleAllSizes(scale);
}

}  // namespace hashlight
