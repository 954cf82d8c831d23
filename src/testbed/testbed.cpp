#include "hashlight/testbed.h"

#include <algorithm>

#include "backend/choose.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "model/config_file.h"
#include "model/snapshot/snapshot.h"
#include "testbed/trainer.h"
#include "testbed/viewpoints.h"

namespace hashlight {
namespace {

/// Cells much finer than the photos' pixels would only collide in the hash table.
void fit_to_photos(GridConfig& grid, const Viewpoints& viewpoints) {
  if (grid.cells_per_pixel == 0) return;
  const float useful =
      std::max(grid.cells_per_pixel * viewpoints.pixels_per_unit, 4.0F * grid.base_resolution);
  grid.finest_resolution = static_cast<int>(std::min(useful, 1.0F * grid.finest_resolution));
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
  const char* const preset = chosen.cuda ? "gpu" : "cpu";
  info.config = load_config(setup.network.empty() ? preset : setup.network, setup.overrides);
  info.framing = scene.framing;
  fit_to_photos(info.config.grid, Viewpoints::of(scene, scene.framing));
  info.home_view = first->camera;
  info.hdr = std::ranges::any_of(scene.frames, [&](const Frame& frame) {
    return is_training(frame) && frame.photo.format.range > 1;
  });
  info.extra.assign(info.config.extra_inputs, 0);
  model.weights =
      initial_weights({info.config, info.framing.extent}, static_cast<std::uint32_t>(setup.seed));
  return model;
}

Model stored_model(const TestbedSetup& setup) {
  if (!setup.network.empty()) {
    fail("{}: a snapshot has its own network, so {} cannot apply; drop one of them",
         setup.snapshot.string(), setup.network);
  }
  Model model = load_snapshot(setup.snapshot);
  const Config stored = model.info.config;
  const Config changed = override_config(stored, setup.overrides);
  if (!changed.same_shape(stored)) {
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
    if (scene) trainer.set_scene(*scene, info.framing);
  }

  std::int64_t render(const Camera& camera, RenderOptions options) const {
    constexpr int kMaxSide = 16384;
    const Intrinsics& picture = camera.intrinsics;
    if (std::min(picture.width, picture.height) < 1 ||
        std::max(picture.width, picture.height) > kMaxSide) {
      fail("cannot render {}x{} pixels; each side must be from 1 to {}", picture.width,
           picture.height, kMaxSide);
    }
    if (options.samples_per_pixel < 1 || !(options.step_scale > 0)) {
      fail("cannot render: the samples a pixel and the step scale must be positive");
    }
    // Training never looked behind the model's own cut-off.
    options.min_transmittance =
        std::max(options.min_transmittance, info.config.marching.min_transmittance);
    const float step_scale = info.config.marching.step_scale * options.step_scale;
    return backend->render({RayCamera::from(camera, info.framing), options,
                            Stepper::of(step_scale, info.framing.extent)});
  }

  std::shared_ptr<const Scene> scene;
  ModelInfo info;
  std::unique_ptr<Backend> backend;
  DeviceInfo device;
  Trainer trainer;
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

bool Testbed::can_train() const { return state_->trainer.has_photos(); }
void Testbed::set_budget(const Budget& budget) { state_->trainer.set_budget(budget); }
bool Testbed::train(double seconds) { return state_->trainer.train(seconds); }
TrainingStats Testbed::stats() const { return state_->trainer.stats(); }

Picture Testbed::render(const Camera& camera, const RenderOptions& options) {
  state_->render(camera, options);
  return state_->backend->read_frame();
}

std::unique_ptr<SharedTexture> Testbed::share_texture(unsigned texture_name) {
  return state_->backend->share_texture(texture_name);
}

void Testbed::render(const Camera& camera, const RenderOptions& options, SharedTexture& texture) {
  state_->render(camera, options);
  state_->backend->write_frame(texture);
}

FrameStats Testbed::time_frame(const Camera& camera, const RenderOptions& options) {
  const Stopwatch stopwatch;
  const std::int64_t samples = state_->render(camera, options);
  return {stopwatch.seconds(), samples};
}

void Testbed::save_snapshot(const std::filesystem::path& file, bool with_optimizer) {
  Model model;
  model.info = state_->info;
  model.info.step = stats().step;
  if (with_optimizer) model.optimizer.emplace().steps = state_->trainer.optimizer_steps();
  state_->backend->read_model(model);
  hashlight::save_snapshot(file, model);
}

void Testbed::set_profiling(bool on) { state_->backend->set_profiling(on); }
std::vector<StageTime> Testbed::stage_times() { return state_->backend->stage_times(); }
double Testbed::peak_device_mib() const { return state_->backend->peak_device_mib(); }

}  // namespace hashlight
