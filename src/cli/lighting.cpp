#include "cli/lighting.h"

#include "hashlight/mesh_model.h"
#include "session/defaults.h"

namespace hashlight {

void check_lighting(const Inputs& inputs, const Options& options) {
  if (!options.lighting.any() || holds_mesh(inputs.snapshot)) return;
  throw UsageError(
      "--environment, --show_environment and --bounces: only a mesh is lit; open a .glb, .gltf or "
      ".obj file");
}

void light_mesh(const OpenModel& model, Options& options) {
  auto* const mesh = model.as<MeshModel>();
  if (mesh == nullptr) return;
  const auto& [map, radiance, show_environment, bounces] = options.lighting;
  if (!map.empty()) mesh->set_environment(load_environment(map));
  if (radiance) mesh->set_environment(LinearImage::filled(1, 1, *radiance));
  mesh->show_environment(show_environment);
  if (bounces) mesh->set_bounces(*bounces);

  const int paths = default_paths(mesh->device());
  if (!options.sets_video_spp) options.video.render.samples_per_pixel = paths;
  if (options.sets_screenshot_spp) return;
  options.careful_render.samples_per_pixel = paths;
  options.careful_render.snap_to_pixel_centers = options.snaps_to_pixel_centers;
}

}  // namespace hashlight
