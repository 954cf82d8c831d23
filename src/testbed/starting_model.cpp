#include "testbed/starting_model.h"

#include <algorithm>

#include "core/fail.h"
#include "model/config_file.h"
#include "model/layout.h"
#include "scene/backdrop.h"
#include "scene/host_memory.h"
#include "testbed/viewpoints.h"

namespace hashlight {
namespace {

constexpr int kAppearanceInputs = 4;

/// Settles what a config leaves to the scene.
void fit_to_scene(Config& config, const Scene& scene) {
  if (config.training.refine_appearance && config.extra_inputs == 0) {
    config.extra_inputs = kAppearanceInputs;
  }
  GridConfig& grid = config.grid;
  if (grid.contraction >= static_cast<float>(scene.framing.extent)) grid.contraction = 0;

  // Cells much finer than the photos' pixels would only collide in the hash table.
  if (grid.cells_per_pixel == 0) return;
  const float pixels = Viewpoints::of(scene, scene.framing).pixels_per_unit;
  const float useful = std::max(grid.cells_per_pixel * pixels, 4.0F * grid.base_resolution);
  grid.finest_resolution = static_cast<int>(std::min(useful, 1.0F * grid.finest_resolution));
}

/// The CPU's own preset is already as small as a useful one gets.
std::string network_for(const std::string& asked, bool cuda) {
  if (asked.empty() || asked == "default") return cuda ? "gpu" : "cpu";
  return asked == "fast" && !cuda ? "cpu" : asked;
}

/// Linux grants memory that it lacks, and kills the process that touches it.
void check_host_room(const NetworkLayout& layout, bool cuda) {
  // The host holds a copy to go back to, and the CPU backend five arrays of its own.
  const std::uint64_t bytes = layout.size * sizeof(float) * (cuda ? 1 : 6);
  if (const auto room = available_memory(); room && bytes > *room) {
    fail("the network needs {} MiB of memory, and {} are free; lower encoding.log2_hashmap_size",
         bytes >> 20, *room >> 20);
  }
}

Model untrained_model(const TestbedSetup& setup, bool cuda) {
  if (!setup.scene) fail("there is nothing to open; give a scene or a snapshot");
  const Scene& scene = *setup.scene;
  const auto is_training = [](const Frame& frame) { return frame.split == Split::kTrain; };
  const auto first = std::ranges::find_if(scene.frames, is_training);
  if (first == scene.frames.end()) {
    fail("{}: no photo is left to train on; hold out fewer", scene.source.string());
  }

  Model model;
  ModelInfo& info = model.info;
  std::vector<std::string> overrides = setup.overrides;
  if (has_black_backdrop(scene))
    overrides.emplace(overrides.begin(), "training.random_background=false");
  info.config = load_config(network_for(setup.network, cuda), overrides);
  info.framing = scene.framing;
  fit_to_scene(info.config, scene);
  info.home_view = {first->camera.intrinsics, first->camera.pose};
  info.crop = scene.crop;
  info.hdr = std::ranges::any_of(scene.frames, [&](const Frame& frame) {
    return is_training(frame) && frame.photo.format.range > 1;
  });
  info.extra.assign(info.config.extra_inputs, 0);
  const NetworkLayout layout(info.config, info.framing.extent);
  check_host_room(layout, cuda);
  model.weights = initial_weights(layout, static_cast<std::uint32_t>(setup.seed));
  return model;
}

Snapshot stored_model(const TestbedSetup& setup) {
  if (!setup.network.empty()) {
    fail("{}: a snapshot has its own network, so {} cannot apply; drop one of them",
         setup.snapshot.string(), setup.network);
  }
  Snapshot snapshot = read_snapshot(setup.snapshot);
  const Config stored = snapshot.model.info.config;
  const Config changed = override_config(stored, setup.overrides);
  if (!can_become(stored, changed)) {
    fail("{}: a snapshot's network and occupancy grid cannot change; train from the scene instead",
         setup.snapshot.string());
  }
  snapshot.model.info.config = changed;
  return snapshot;
}

}  // namespace

Snapshot starting_model(const TestbedSetup& setup, bool cuda) {
  return setup.snapshot.empty() ? Snapshot{untrained_model(setup, cuda), {}} : stored_model(setup);
}

bool can_become(const Config& config, const Config& changed) {
  return changed.same_shape(config) &&
         (config.extra_inputs > 0 || !changed.training.refine_appearance);
}

}  // namespace hashlight
