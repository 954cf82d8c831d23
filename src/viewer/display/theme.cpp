#include "viewer/display/theme.h"

#include <fontconfig/fontconfig.h>

#include <cmath>
#include <memory>

namespace hashlight::viewer {
namespace {

/// Families, best first, in the format that Dear ImGui reads.
constexpr const char* kFontQuery =
    "Roboto,Liberation Sans,DejaVu Sans,sans-serif:fontformat=TrueType";
/// Nearest to medium in a family that has it, and otherwise nearer to bold than to regular.
constexpr int kHeadingWeight = 145;

/// Latin, Greek and Cyrillic for the names of files; punctuation; the minus sign.
constexpr ImWchar kGlyphRanges[] = {0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2027, 0x2212, 0x2212, 0};
constexpr ImWchar kTitleGlyphs[] = {0x20, 0x7E, 0};

/// On a system without fonts this adds none, and Dear ImGui takes its own.
void add_font(int weight, float pixels, const ImWchar* glyphs) {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const Pattern query(FcNameParse(reinterpret_cast<const FcChar8*>(kFontQuery)), FcPatternDestroy);
  FcPatternAddInteger(query.get(), FC_WEIGHT, weight);
  FcConfigSubstitute(nullptr, query.get(), FcMatchPattern);
  FcDefaultSubstitute(query.get());
  FcResult result{};
  const Pattern font(FcFontMatch(nullptr, query.get(), &result), FcPatternDestroy);
  FcChar8* file = nullptr;
  if (!font || FcPatternGetString(font.get(), FC_FILE, 0, &file) != FcResultMatch) return;
  ImGui::GetIO().Fonts->AddFontFromFileTTF(reinterpret_cast<const char*>(file), pixels, nullptr,
                                           glyphs);
}

void choose_fonts(float scale) {
  ImGui::GetIO().Fonts->Clear();
  add_font(FC_WEIGHT_REGULAR, std::round(16 * scale), kGlyphRanges);
  add_font(kHeadingWeight, std::round(34 * scale), kTitleGlyphs);
  add_font(kHeadingWeight, std::round(16 * scale), kGlyphRanges);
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
