#include "viewer/state/asset.h"

#include "core/file.h"
#include "viewer/state/documents.h"

namespace hashlight::viewer {

void make_asset(Controls& controls) {
  controls.page = Page::kAsset;
  controls.asset.is_shown = true;
  controls.work.send(command::MakeAsset{controls.geometry.mesh, controls.asset.budget,
                                        controls.work.model().serial});
}

void toggle_asset(Controls& controls) {
  controls.asset.is_shown = !controls.shown_asset();
  controls.page = Page::kAsset;
}

void show_next_asset_map(Controls& controls) {
  using live::AssetMap;
  AssetMap& map = controls.asset.look.map;
  if (controls.shown_asset()) {
    map = map == AssetMap::kNormals ? AssetMap::kLit
                                    : static_cast<AssetMap>(static_cast<int>(map) + 1);
  }
  controls.asset.is_shown = true;
  controls.page = Page::kAsset;
}

void choose_asset_light(Controls& controls) {
  choose_file(controls,
              {.title = "Open an environment map",
               .hint = "An equirectangular .hdr or .exr file.",
               .accept = [&](const std::filesystem::path& file) { open_files(controls, {file}); }});
}

void export_asset(Controls& controls, const std::shared_ptr<const Asset>& asset) {
  const auto accept = [&controls, asset](const std::filesystem::path& file) {
    check_writable(file);
    controls.work.start(job::WriteAsset{file, asset});
  };
  choose_file(controls,
              {.title = "Export the asset",
               .hint = "glTF with a metallic-roughness material, and the fitted light beside it.",
               .extensions = {".glb"},
               .suggestion = controls.work.model().name + "-asset.glb",
               .accept = accept,
               .written = [](const std::filesystem::path& file) {
                 return std::vector{file, environment_file(file)};
               }});
}

}  // namespace hashlight::viewer
