#include "viewer/state/asset.h"
#include "viewer/state/menus/menus.h"
#include "viewer/state/needs.h"

namespace hashlight::viewer {
namespace {

const char* needs_texture(const Controls& c) {
  return unless(c.geometry.mesh.texture_size > 0, "An asset needs a texture, not vertex colours.");
}

void turn_light(Controls& c) {
  float& degrees = c.asset.look.degrees;
  degrees += degrees > 150 ? -330 : 30;
}

}  // namespace

Menu asset_menu() {
  return {"Asset",
          {{{"asset.make", "Make the asset", "Ctrl+J", make_asset,
             needs_all<needs_field, needs_training_photos, needs_texture, needs_no_job>},
            {"asset.export", "Export the asset…", "Ctrl+Shift+J",
             [](Controls& c) { export_asset(c, c.work.status().asset); },
             needs_all<needs_asset, needs_no_job>}},
           {{"asset.show", "Show the asset", "J", toggle_asset, needs_asset,
             [](const Controls& c) { return c.shown_asset().has_value(); }},
            {"asset.next_map", "Next map", "Shift+J", show_next_asset_map, needs_asset}},
           {{"asset.turn_light", "Rotate the light", "Shift+T", turn_light, needs_lit_asset},
            {"asset.open_light", "Open an environment map…", "", choose_asset_light,
             needs_all<needs_asset, needs_no_job>},
            {"asset.fitted_light", "Use the fitted light", "",
             [](Controls& c) { c.asset.look.environment.reset(); }, needs_asset,
             [](const Controls& c) { return !c.asset.look.environment; }}}}};
}

}  // namespace hashlight::viewer
