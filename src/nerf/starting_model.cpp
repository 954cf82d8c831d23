#include "nerf/starting_model.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/host_memory.h"
#include "nerf/model/config_file.h"
#include "nerf/model/layout.h"
#include "scene/backdrop.h"
#include "scene/checks.h"
#include "train/viewpoints.h"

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

bool is_default(const std::string& network) { return network.empty() || network == "default"; }

/// The CPU's own preset is already as small as a useful one gets.
std::string network_for(const std::string& asked, bool cuda) {
  if (is_default(asked)) return cuda ? "gpu" : "cpu";
  return asked == "fast" && !cuda ? "cpu" : asked;
}

/// Sizes the GPU's default to the photos and the card.
void fit_to_capture(Config& config, const TestbedSetup& setup, std::size_t device_bytes) {
  struct Size {
    int photos, mib, doublings;
  };
  constexpr Size kSizes[] = {{128, 6500, 3}, {96, 2900, 2}, {64, 2200, 1}};
  constexpr int kWideExtent = 4, kWideBaseResolution = 48;
  const bool wide = setup.scene->framing.extent >= kWideExtent;
  const auto photos = std::ranges::count(setup.scene->frames, Split::kTrain, &Frame::split);
  // Few photos leave the field free to fit their noise, and it would do so more and more.
  if (wide && photos < std::rbegin(kSizes)->photos) {
    config.training.grid_decay *= 4;
    config.training.settle_steps = 2500;
  }

  double mib = static_cast<double>(device_bytes >> 20);
  if (setup.max_device_mib > 0) mib = std::min(mib, setup.max_device_mib);
  const auto* const size = std::ranges::find_if(
      kSizes, [&](const Size& needs) { return photos >= needs.photos && mib >= needs.mib; });
  if (size == std::end(kSizes)) return;
  // An object has far less surface than a place.
  const int doublings = wide ? size->doublings : 1;
  config.grid.log2_table_size += doublings;
  config.training.batch_size <<= doublings - 1;  // The optimizer's time is spread over more rays.
  if (wide) config.grid.base_resolution = kWideBaseResolution;
  // Each value of a larger table holds less, so a compact snapshot needs fewer bits for it.
  config.training.compact_bits *= wide ? 0.85F : 0.78F;
}

/// Leaves out what is meant for photos of a whole place, if these show something else.
void fit_to_backdrop(Config& config, const Scene& scene) {
  const bool black = has_black_backdrop(scene), has_outlines = is_any_photo_cut_out(scene);
  if (black) config.training.random_background = false;
  if (black || has_outlines || scene.framing.extent == 1) config.marching.sky = false;
  // Outlines pull even true poses away while the field is still fog.
  if (has_outlines) config.training.pose_trial_steps = 0;
  if (scene.framing.extent > 1 || !is_cut_out(scene)) return;
  // Transparent pixels keep floaters out by themselves, and late growth then only adds thin parts.
  config.training.growth_steps = 0;
  config.training.stereo_photos = 0;
  config.training.distractor_error = 0;
  config.training.refine_exposure = false;
}

/// The setup's network with the changes that its scene calls for, and then with the user's.
Config config_for(const TestbedSetup& setup, const ChosenBackend& backend) {
  const Scene& scene = *setup.scene;
  Config config = load_config(network_for(setup.network, backend.cuda), {});
  fit_to_backdrop(config, scene);
  if (is_default(setup.network) && backend.cuda)
    fit_to_capture(config, setup, backend.device_bytes);
  config = override_config(config, setup.overrides);
  fit_to_scene(config, scene);
  return config;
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

Model untrained_model(const TestbedSetup& setup, const ChosenBackend& backend) {
  if (!setup.scene) fail("there is nothing to open; give a scene or a snapshot");
  const Scene& scene = *setup.scene;
  const auto is_training = [](const Frame& frame) { return frame.split == Split::kTrain; };
  const auto first = std::ranges::find_if(scene.frames, is_training);
  if (first == scene.frames.end()) {
    fail("{}: no photo is left to train on; hold out fewer", scene.source.string());
  }

  Model model;
  ModelInfo& info = model.info;
  info.config = config_for(setup, backend);
  info.framing = scene.framing;
  info.home_view = {first->camera.intrinsics, first->camera.pose};
  info.crop = scene.crop;
  info.given_cameras = given_cameras(scene);
  info.trained_on = {};
  info.hdr = std::ranges::any_of(scene.frames, [&](const Frame& frame) {
    return is_training(frame) && frame.photo.format.range > 1;
  });
  info.extra.assign(info.config.extra_inputs, 0);
  const NetworkLayout layout(info.config, info.framing.extent);
  check_host_room(layout, backend.cuda);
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
  ModelInfo& info = snapshot.model.info;
  info.config = changed;
  if (setup.scene) {
    drop_outdated_terms(info.corrections, info.given_cameras, GivenCamera::of(info.home_view),
                        *setup.scene);
    info.given_cameras = given_cameras(*setup.scene);
  }
  return snapshot;
}

}  // namespace

Snapshot starting_model(const TestbedSetup& setup, const ChosenBackend& backend) {
  if (setup.scene) check_scene(*setup.scene);
  return setup.snapshot.empty() ? Snapshot{untrained_model(setup, backend), {}}
                                : stored_model(setup);
}

std::vector<std::string> network_warnings(const TestbedSetup& setup) {
  return is_default(setup.network) ? std::vector<std::string>() : config_warnings(setup.network);
}

bool can_become(const Config& config, const Config& changed) {
  return changed.same_shape(config) &&
         (config.extra_inputs > 0 || !changed.training.refine_appearance);
}

}  // namespace hashlight
