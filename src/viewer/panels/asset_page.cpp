#include <fmt/format.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/needs.h"

namespace hashlight::viewer {
namespace {

using live::AssetMap;

void fit_settings(Controls& controls) {
  const Blocked blocked(needs_all<needs_field, needs_training_photos, needs_no_job>(controls));
  mesh_settings(controls.geometry.mesh);
  Budget& budget = controls.asset.budget;
  double seconds = budget.seconds.value_or(0);
  const std::string format = seconds > 0    ? "%.0f s"
                             : budget.steps ? fmt::format("{} steps", *budget.steps)
                                            : "Automatic";
  if (slider("Fit for", seconds, {0, 3600, true}, format.c_str(),
             "The time for fitting, after meshing. Automatic suits the device.")) {
    budget = seconds >= 1 ? Budget{.seconds = seconds} : Budget{};
  }
}

void asset_state(const WorkerStatus& status) {
  if (!status.asset) return;
  const Mesh& mesh = status.asset->mesh;
  ImGui::Separator();
  hint(fmt::format(
      "{0} faces, with maps of {1} × {1}.{2}", mesh.faces.size(), mesh.texture.size,
      status.is_asset_finished ? " Snapshots do not keep it." : " Its fit is not finished."));
}

void map_choice(Controls& controls) {
  using Shown = std::optional<AssetMap>;
  static constexpr Choice<Shown> kShown[] = {
      {std::nullopt, "Field", "The model that the asset is made from.", "J"},
      {AssetMap::kLit, "Lit", "The asset, path-traced in the light below.", "Shift+J"},
      {AssetMap::kBaseColor, "Base colour", "Without the capture's light.", "Shift+J"},
      {AssetMap::kRoughness, "Roughness", "Black is a mirror, and white is matte.", "Shift+J"},
      {AssetMap::kMetalness, "Metalness", "White is metal.", "Shift+J"},
      {AssetMap::kNormals, "Normal map", "The fine detail, in tangent space.", "Shift+J"}};
  const Blocked blocked(needs_asset(controls));
  Shown shown = controls.shown_asset() ? Shown(controls.asset.look.map) : std::nullopt;
  if (!segments(shown, kShown, 3)) return;
  controls.asset.is_shown = shown.has_value();
  if (shown) controls.asset.look.map = *shown;
}

void asset_light(Controls& controls) {
  const Blocked blocked(needs_lit_asset(controls));
  action_button(controls, "asset.fitted_light", "Fitted", column(0, 2),
                "The light in which the photos were taken, as the fit has found it.");
  action_button(controls, "asset.open_light", "Environment map…", column(1, 2),
                "Light it with an .hdr or .exr file, which you can also drop on the window.");
  slider("Rotation", controls.asset.look.degrees, {-180, 180}, "%.0f°",
         "About the up axis. Key: Shift+T.");
  checkbox("Show it as the background", controls.asset.look.show_environment,
           "The light that is exported is always the fitted one, as it was found.");
}

}  // namespace

void asset_page(Controls& controls) {
  const WorkerStatus& status = controls.work.status();
  section("Relightable asset");
  hint("A mesh whose PBR materials are fitted to the photos, for Blender or a game engine.");
  fit_settings(controls);
  action_button(controls, "asset.make", status.asset ? "Make again" : "Make the asset",
                column(0, 2), "Mesh the field within the crop box, and fit materials and light.");
  action_button(controls, "asset.export", "Export…", column(1, 2),
                "Write a GLB file, and the fitted light beside it as EXR.");
  section("Show");
  map_choice(controls);
  section("Light");
  asset_light(controls);
  asset_state(status);
}

}  // namespace hashlight::viewer
