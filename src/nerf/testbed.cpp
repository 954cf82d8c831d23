#include "hashlight/testbed.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "camera/checks.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "device/choose.h"
#include "device/memory.h"
#include "nerf/advice.h"
#include "nerf/false_color.h"
#include "nerf/model/config_file.h"
#include "nerf/parts/options.h"
#include "nerf/snapshot/quantizer.h"
#include "nerf/snapshot/snapshot.h"
#include "nerf/starting_model.h"
#include "nerf/trainer.h"

namespace hashlight {
namespace {

/// The training time between copies of the model to go back to. A copy makes the device wait.
constexpr double kSecondsPerCopy = 30;
constexpr int kMaxRollbacks = 3;

std::size_t memory_limit(const TestbedSetup& setup, const ChosenBackend& chosen) {
  const double bytes = setup.max_device_mib * (1 << 20);
  return chosen.cuda && bytes > 0 ? static_cast<std::size_t>(std::min(bytes, 0x1p60)) : SIZE_MAX;
}

void check_samples(std::span<const Vec3d> points, std::size_t directions) {
  if (directions != points.size() || !std::ranges::all_of(points, is_usable_point)) {
    fail("cannot sample {} points with {} directions; give finite points, and a direction for each",
         points.size(), directions);
  }
}

}  // namespace

void warm_up_device(BackendChoice choice) {
  if (choice != BackendChoice::kCpu) start_cuda();
}

std::vector<std::uint8_t> splats_in_snapshot(const std::filesystem::path& file) {
  return read_splat_bytes(file);
}

struct Testbed::State {
  State(TestbedSetup given, ChosenBackend choice, Snapshot start)
      : setup(std::move(given)),
        chosen(std::move(choice)),
        limit(MemoryBudget::of_gpu(), memory_limit(setup, chosen)),
        info(start.model.info),
        backend(make_backend(chosen, start.model)),
        trainer(std::make_unique<Trainer>(*backend, start.model, setup.seed, start.unfinished)),
        renderer(*backend, info),
        sampler(*backend, info),
        device(chosen.describe()) {
    keep(std::move(start.model));
    if (setup.scene) trainer->set_scene(*setup.scene, good.info);
  }

  /// Brings up to date what rendering and snapshots take from training.
  void follow_trainer() {
    info.step = trainer->stats().step;
    info.log_gains = trainer->refiner().log_gains();
    if (const auto error = trainer->take_pose_error()) {
      info.config.training.refine_poses = true;
      warnings.push_back(fmt::format(
          "the photos' poses are off by {:.2g} degrees or more, so training corrects them; "
          "a new run with --refine_poses=false keeps them as given",
          *error * 180 / kPi));
    }
  }

  Model read_model(bool with_optimizer) const {
    Model model;
    model.info = info;
    model.info.step = trainer->stats().step;
    if (trainer->has_photos()) model.info.corrections = trainer->refiner().corrections();
    if (with_optimizer) model.optimizer.emplace().steps = trainer->optimizer_steps();
    backend->read_model(model);
    return model;
  }

  /// Makes `model` the one to go back to. Fresh moments, and the warm-up that comes with them, suit
  /// a second try, and spare three quarters of the memory.
  void keep(Model model) {
    model.optimizer.reset();
    if (setup.scene) good = std::move(model);
    good_seconds = trainer->stats().seconds;
    edited = false;
  }

  /// Keeps the present model, unless it has diverged.
  bool try_to_keep() {
    Model model = read_model(false);
    if (has_diverged(model)) return false;
    keep(std::move(model));
    return true;
  }

  /// The same rate would fail in the same way.
  void roll_back() {
    const std::int64_t failed_step = trainer->stats().step;
    good.info.config = info.config;
    good.info.config.optimizer.learning_rate /= 2;
    backend->write_model(good);
    auto next = std::make_unique<Trainer>(*backend, good, setup.seed);
    next->inherit_budget(*trainer, good_seconds);
    trainer = std::move(next);
    info.config = good.info.config;
    good_seconds = trainer->stats().seconds;
    trainer->set_scene(*setup.scene, good.info);
    follow_trainer();
    ++rollbacks;
    warnings.push_back(fmt::format(
        "training was no longer finite at step {}, so it went back to step {} and halved the "
        "learning rate to {:.3g}",
        failed_step, good.info.step, info.config.optimizer.learning_rate));
  }

  /// The present model, or the last good one if that has diverged or can no longer be read.
  Model model_to_save(bool with_optimizer) {
    try {
      if (Model model = read_model(with_optimizer);
          !trainer->has_photos() || !has_diverged(model)) {
        return model;
      }
      roll_back();
      return read_model(with_optimizer);
    } catch (const std::exception& error) {
      if (good.info.step == 0) throw;
      warnings.push_back(
          fmt::format("{}; the snapshot is the copy from step {}", explain(error), good.info.step));
      return good;
    }
  }

  /// What the advice renders is no stage of training, so it stays out of the profile.
  void advise(Testbed& testbed) {
    const StageTimer timer = std::exchange(backend->timer(), {});
    advice.on_training(testbed, *setup.scene, warnings);
    backend->timer() = timer;
  }

  TestbedSetup setup;
  ChosenBackend chosen;
  MemoryBudget::Limit limit;
  ModelInfo info;
  std::unique_ptr<Backend> backend;
  std::unique_ptr<Trainer> trainer;
  Renderer renderer;
  Sampler sampler;
  DeviceInfo device;

  Model good;               ///< Empty without a scene.
  double good_seconds = 0;  ///< The training time at which the model was that.
  bool edited = false;      ///< Cells were erased or restored since.
  int rollbacks = 0;
  bool recorded = false;  ///< The scene's photos are in `info.trained_on`.
  Advice advice;
  std::vector<std::string> warnings;
};

Testbed::Testbed(const TestbedSetup& setup) {
  const ChosenBackend chosen = choose_backend(setup.backend);
  state_ = std::make_unique<State>(setup, chosen, starting_model(setup, chosen));
  state_->advice.on_opening(*this, setup, state_->warnings);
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
  state_->trainer->set_config(config);
  state_->advice.on_configuring(overrides);
}

std::vector<int> Testbed::layer_sizes() const { return state_->backend->network().layer_sizes(); }

NerfNetwork Testbed::network() const {
  return NerfNetwork(options_of(state_->info.config, state_->backend->network().layout()));
}

std::vector<float> Testbed::params() { return state_->model_to_save(false).weights; }

void Testbed::set_params(std::span<const float> params) {
  constexpr float kLargestHalf = 65504;
  State& state = *state_;
  if (const std::size_t size = state.backend->network().layout().size; params.size() != size) {
    fail("got {} parameters, but the model's network has {}", params.size(), size);
  }
  if (!std::ranges::all_of(params, [](float value) { return std::abs(value) <= kLargestHalf; })) {
    fail("a parameter is not finite, or beyond {}; correct it", kLargestHalf);
  }
  // A young model would use only the start of each table.
  state.info.config.training.table_steps = 0;
  state.trainer->set_config(state.info.config);
  Model model = state.model_to_save(/*with_optimizer=*/true);
  model.weights.assign(params.begin(), params.end());
  if (model.optimizer) model.optimizer->weights = model.weights;
  state.backend->write_model(model);
  state.keep(std::move(model));
}

NetworkSampleArrays Testbed::network_samples(std::span<const Vec3d> points,
                                             std::span<const Vec3> directions) {
  check_samples(points, directions.empty() ? points.size() : directions.size());
  return state_->sampler.network_samples(points, directions);
}

bool Testbed::can_train() const { return state_->trainer->has_photos(); }
double Testbed::resident_share() const { return state_->trainer->resident_share(); }
void Testbed::set_budget(const Budget& budget) { state_->trainer->set_budget(budget); }

bool Testbed::train(double seconds) {
  State& state = *state_;
  const bool copy_due = state.edited || stats().seconds >= state.good_seconds + kSecondsPerCopy;
  if (!can_train() || !copy_due || state.try_to_keep()) {
    const bool steps = can_train() && stats().progress < 1;
    if (steps && !std::exchange(state.recorded, true)) {
      state.info.trained_on.add(*state.setup.scene);
    }
    const bool remains = state.trainer->train(seconds);
    state.follow_trainer();
    // A ReLU or an emptied occupancy grid can hide NaN from the loss, so the result is checked too.
    if (std::isfinite(stats().batch.loss) && (remains || state.try_to_keep())) {
      if (steps) state.advise(*this);
      return remains;
    }
  }
  state.roll_back();
  if (state.rollbacks > kMaxRollbacks) {
    throw Divergence(fmt::format(
        "training diverged {} times and stays at step {}; lower optimizer.learning_rate",
        state.rollbacks, stats().step));
  }
  return true;
}

std::vector<std::string> Testbed::take_warnings() { return std::exchange(state_->warnings, {}); }
TrainingStats Testbed::stats() const { return state_->trainer->stats(); }

Camera Testbed::refined(const Camera& camera) const {
  return state_->trainer->refiner().refined(camera);
}

const TrainingRecord& Testbed::training_record() const { return state_->info.trained_on; }
float Testbed::least_transmittance() const {
  return state_->info.config.marching.min_transmittance;
}

Picture Testbed::render(const Camera& camera, const RenderOptions& options) {
  return draw_mode(state_->renderer.plan(camera, options), framing(), state_->renderer,
                   state_->sampler);
}

SurfaceMap Testbed::render_surface(const Camera& camera, const RenderOptions& options) {
  return state_->renderer.surface(state_->renderer.plan(camera, options));
}

DepthMap Testbed::render_depth(const Camera& camera) {
  return render_depth_to(kSurfaceTransmittance, camera);
}

DepthMap Testbed::render_depth_to(float transmittance, const Camera& camera) {
  if (!(transmittance > 0 && transmittance < 1)) {
    fail("cannot render depth to a transmittance of {}; give one between 0 and 1", transmittance);
  }
  FramePlan plan = state_->renderer.plan(camera, {});
  plan.surface_transmittance = transmittance;
  return state_->renderer.depths(plan);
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
  check_samples(points, directions.size());
  return state_->sampler.colors(points, directions);
}

const std::optional<CropBox>& Testbed::crop() const { return state_->info.crop; }
void Testbed::set_crop(const std::optional<CropBox>& crop) {
  if (crop) check_crop(*crop);
  state_->info.crop = crop;
}
OccupiedCells Testbed::occupied_cells() { return state_->sampler.occupied_cells(); }
std::vector<ErasedCell> Testbed::erase(std::span<const OccupancyCell> cells) {
  state_->edited = true;
  return state_->sampler.erase(cells);
}
void Testbed::restore(std::span<const ErasedCell> cells) {
  state_->edited = true;
  state_->sampler.restore(cells);
}
OccupiedCells Testbed::erased_cells() { return state_->sampler.erased_cells(); }

void Testbed::save_snapshot(const std::filesystem::path& file, bool with_optimizer) {
  save_snapshot_with({}, file, with_optimizer);
}

void Testbed::save_snapshot_with(std::span<const std::uint8_t> splats,
                                 const std::filesystem::path& file, bool with_optimizer) {
  Model model = state_->model_to_save(with_optimizer);
  hashlight::save_snapshot(file, model, state_->trainer->unfinished(), splats);
  state_->keep(std::move(model));
}

void Testbed::save_compact_snapshot(const std::filesystem::path& file) {
  save_compact_snapshot_with({}, file);
}

void Testbed::save_compact_snapshot_with(std::span<const std::uint8_t> splats,
                                         const std::filesystem::path& file) {
  const Model model = state_->model_to_save(/*with_optimizer=*/true);
  hashlight::save_compact_snapshot(file, model, splats);
  if (knows_importance(model)) return;
  state_->warnings.emplace_back(
      "without the optimizer state of its training, a compact snapshot loses more; save it from "
      "the run itself, or from a snapshot that has that state");
}

Workspace& Testbed::workspace() { return state_->info.workspace; }

void Testbed::set_profiling(bool on) { state_->backend->timer().set_on(on); }
std::vector<StageTime> Testbed::stage_times() { return state_->backend->timer().stages(); }
double Testbed::peak_device_mib() const {
  const std::size_t bytes = state_->chosen.cuda ? MemoryBudget::of_gpu().peak() : 0;
  return static_cast<double>(bytes) / (1 << 20);
}

}  // namespace hashlight
