#include "hashlight/testbed.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "backend/choose.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "model/config_file.h"
#include "model/snapshot/snapshot.h"
#include "scene/backdrop.h"
#include "testbed/false_color.h"
#include "testbed/trainer.h"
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

Model untrained_model(const TestbedSetup& setup, const ChosenBackend& chosen) {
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
  info.config = load_config(network_for(setup.network, chosen.cuda), overrides);
  info.framing = scene.framing;
  fit_to_scene(info.config, scene);
  info.home_view = {first->camera.intrinsics, first->camera.pose};
  info.crop = scene.crop;
  info.hdr = std::ranges::any_of(scene.frames, [&](const Frame& frame) {
    return is_training(frame) && frame.photo.format.range > 1;
  });
  info.extra.assign(info.config.extra_inputs, 0);
  model.weights =
      initial_weights({info.config, info.framing.extent}, static_cast<std::uint32_t>(setup.seed));
  return model;
}

/// Whether a model's arrays serve a changed config.
bool can_become(const Config& config, const Config& changed) {
  return changed.same_shape(config) &&
         (config.extra_inputs > 0 || !changed.training.refine_appearance);
}

Model stored_model(const TestbedSetup& setup) {
  if (!setup.network.empty()) {
    fail("{}: a snapshot has its own network, so {} cannot apply; drop one of them",
         setup.snapshot.string(), setup.network);
  }
  Model model = load_snapshot(setup.snapshot);
  const Config stored = model.info.config;
  const Config changed = override_config(stored, setup.overrides);
  if (!can_become(stored, changed)) {
    fail("{}: a snapshot's network and occupancy grid cannot change; train from the scene instead",
         setup.snapshot.string());
  }
  model.info.config = changed;
  return model;
}

}  // namespace

void warm_up_device(BackendChoice choice) {
  if (choice != BackendChoice::kCpu) start_cuda();
}

struct Testbed::State {
  State(const TestbedSetup& setup, const ChosenBackend& chosen, const Model& model)
      : scene(setup.scene),
        info(model.info),
        backend(chosen.make(model)),
        device(backend->device()),
        trainer(*backend, model, setup.seed) {
    device.reason = chosen.reason;
    if (setup.max_device_mib > 0) {
      backend->limit_memory(static_cast<std::size_t>(setup.max_device_mib * (1 << 20)));
    }
    if (scene) trainer.set_scene(*scene, info);
  }

  std::shared_ptr<const Scene> scene;
  ModelInfo info;
  std::unique_ptr<Backend> backend;
  DeviceInfo device;
  Trainer trainer;
  Renderer renderer{*backend, info};
  Sampler sampler{*backend, info};
};

Testbed::Testbed(const TestbedSetup& setup) {
  const ChosenBackend chosen = choose_backend(setup.backend);
  const Model model = setup.snapshot.empty() ? untrained_model(setup, chosen) : stored_model(setup);
  state_ = std::make_unique<State>(setup, chosen, model);
}

Testbed::~Testbed() = default;

const DeviceInfo& Testbed::device() const { return state_->device; }
const Framing& Testbed::framing() const { return state_->info.framing; }
const Camera& Testbed::home_view() const { return state_->info.home_view; }

CropBox Testbed::bounds() const {
  const Framing& frame = framing();
  return {frame.to_dataset({0.5, 0.5, 0.5}), Vec3d{} + frame.extent / frame.scale};
}

std::string Testbed::config() const { return config_to_json(state_->info.config).dump(2); }

void Testbed::configure(const std::vector<std::string>& overrides) {
  Config& config = state_->info.config;
  const Config changed = override_config(config, overrides);
  if (!can_become(config, changed) ||
      changed.marching.occupancy_threshold != config.marching.occupancy_threshold) {
    fail("an open model's network and occupancy grid cannot change; start a new one");
  }
  config = changed;
  state_->trainer.set_config(config);
}

std::vector<int> Testbed::layer_sizes() const { return state_->backend->network().layer_sizes(); }

bool Testbed::can_train() const { return state_->trainer.has_photos(); }
double Testbed::resident_share() const { return state_->trainer.resident_share(); }
void Testbed::set_budget(const Budget& budget) { state_->trainer.set_budget(budget); }
bool Testbed::train(double seconds) { return state_->trainer.train(seconds); }
TrainingStats Testbed::stats() const { return state_->trainer.stats(); }

Camera Testbed::refined(const Camera& camera) const {
  return state_->trainer.refiner().refined(camera);
}

Picture Testbed::render(const Camera& camera, const RenderOptions& options) {
  return draw_mode(state_->renderer.plan(camera, options), framing(), state_->renderer,
                   state_->sampler);
}

SurfaceMap Testbed::render_surface(const Camera& camera, const RenderOptions& options) {
  return state_->renderer.surface(state_->renderer.plan(camera, options));
}

DepthMap Testbed::render_depth(const Camera& camera) {
  return state_->renderer.depths(state_->renderer.plan(camera, {}));
}

std::unique_ptr<SharedTexture> Testbed::share_texture(unsigned texture_name) {
  return state_->backend->share_texture(texture_name);
}

void Testbed::render(const Camera& camera, const RenderOptions& options, SharedTexture& texture) {
  state_->backend->render(state_->renderer.plan(camera, options));
  state_->backend->write_frame(texture);
}

FrameStats Testbed::time_frame(const Camera& camera, const RenderOptions& options) {
  const Stopwatch stopwatch;
  const std::int64_t samples = state_->backend->render(state_->renderer.plan(camera, options));
  return {stopwatch.seconds(), samples};
}

std::vector<float> Testbed::densities(std::span<const Vec3d> points) {
  return state_->sampler.densities(points);
}
std::vector<Vec3> Testbed::colors(std::span<const Vec3d> points, std::span<const Vec3> directions) {
  return state_->sampler.colors(points, directions);
}

const std::optional<CropBox>& Testbed::crop() const { return state_->info.crop; }
void Testbed::set_crop(const std::optional<CropBox>& crop) { state_->info.crop = crop; }
OccupiedCells Testbed::occupied_cells() { return state_->sampler.occupied_cells(); }
std::vector<ErasedCell> Testbed::erase(std::span<const OccupancyCell> cells) {
  return state_->sampler.erase(cells);
}
void Testbed::restore(std::span<const ErasedCell> cells) { state_->sampler.restore(cells); }

void Testbed::save_snapshot(const std::filesystem::path& file, bool with_optimizer) {
  Model model;
  model.info = state_->info;
  model.info.step = stats().step;
  if (can_train()) model.info.corrections = state_->trainer.refiner().corrections();
  if (with_optimizer) model.optimizer.emplace().steps = state_->trainer.optimizer_steps();
  state_->backend->read_model(model);
  hashlight::save_snapshot(file, model);
}

void Testbed::set_profiling(bool on) { state_->backend->set_profiling(on); }
std::vector<StageTime> Testbed::stage_times() { return state_->backend->stage_times(); }
double Testbed::peak_device_mib() const { return state_->backend->peak_device_mib(); }

}  // namespace hashlight
