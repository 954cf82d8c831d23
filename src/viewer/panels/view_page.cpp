#include <algorithm>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/needs.h"

namespace hashlight::viewer {
namespace {

void mode_settings(Controls& controls) {
  RenderOptions& render = controls.render;
  for (const auto& mode : render_modes()) {
    if (mode.value == render.mode) hint(mode.explanation);
  }
  if (render.mode == RenderMode::kSlice) focus_slider(controls, "Distance");
  if (render.mode != RenderMode::kActivation) return;
  const std::vector<int>& sizes = controls.work.model().layer_sizes;
  if (!fit_neuron(render, sizes)) return hint("This model has no neural network.");
  slider("Layer", render.layer, {0, static_cast<int>(sizes.size()) - 1}, "%d",
         "From the hash grid's features, which are layer 0, to the colour.");
  fit_neuron(render, sizes);
  slider("Neuron", render.neuron, {0, sizes[render.layer] - 1}, "%d",
         "The comma and the full stop step through them.");
}

void light_settings(Controls& controls) {
  static constexpr Choice<ToneCurve> kCurves[] = {
      {ToneCurve::kNone, "None", "As in the photos."},
      {ToneCurve::kAces, "ACES", "Filmic, with strong contrast."},
      {ToneCurve::kHable, "Hable", "Filmic and gentle."},
      {ToneCurve::kReinhard, "Reinhard", "Keeps all highlights."}};
  {
    const Blocked blocked(needs_true_colors(controls));
    slider("Exposure", controls.render.exposure, {-8, 8}, "%+.1f stops",
           "Each stop doubles the light. Keys: E and Shift+E.");
    drop_down("Tone mapping", controls.render.tone_curve, kCurves,
              "How bright light is squeezed into what a screen can show.");
  }
  Vec3& background = controls.background;
  float color[] = {background.x, background.y, background.z};
  ImGui::ColorEdit3(labelled("Background").c_str(), color,
                    ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
  background = {color[0], color[1], color[2]};
  const Blocked blocked(needs_shown_field(controls));
  checkbox("Show the sky", controls.render.sky,
           "A field keeps its sky apart from its surfaces. Without it, the background shows.");
}

void quality_settings(Controls& controls) {
  checkbox("Dynamic resolution", controls.preferences.adapt_resolution,
           "Draws coarser frames while the camera moves. At rest the view sharpens either way.");
  slider("Samples at rest", controls.preferences.samples_at_rest,
         {1, Preferences::kMostSamples, true}, "%d",
         "Rays a pixel. More give smoother edges and blur.");
  {
    const Blocked blocked(needs_shown_field(controls));
    slider("Step size", controls.render.step_scale, {0.25F, 8, true}, "× %.2f",
           "The spacing of samples along a ray. Longer is faster and coarser.");
  }
  const Blocked blocked(needs_no_mesh(controls));
  // Below the model's own cut-off, the slider would do nothing.
  const float least = std::max(controls.work.model().least_transmittance, 1e-4F);
  float cut_off = std::max(controls.render.min_transmittance, least);
  if (slider("Transmittance", cut_off, {least, 0.5F, true}, "%.4f",
             "A ray ends once less than this share of light gets through. It starts at the share "
             "that training used.")) {
    controls.render.min_transmittance = cut_off;
  }
}

}  // namespace

void view_page(Controls& controls) {
  section("Show");
  model_switch(controls);
  segments(controls.render.mode, render_modes(), 3,
           [&](RenderMode mode) { return action_for(mode).obstacle(controls); });
  mode_settings(controls);

  section("Light");
  light_settings(controls);

  section("Guides");
  action_checkbox(controls, "view.cameras",
                  "Where the photos were taken; held-out ones are blue. Click one to go there.");
  checkbox("Show the model's bounds", controls.show_bounds,
           "The cube that the model fills, and the one in which it has the most detail.");

  if (fold("Quality")) quality_settings(controls);
}

}  // namespace hashlight::viewer
