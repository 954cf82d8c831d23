#include "hashlight/splat_model.h"

#include <algorithm>
#include <utility>

#include "camera/checks.h"
#include "core/fail.h"
#include "core/host_memory.h"
#include "core/stopwatch.h"
#include "device/memory.h"
#include "device/parallel.h"
#include "device/shared_frame.h"
#include "render/uncropped.h"
#include "scene/backdrop.h"
#include "scene/checks.h"
#include "scene/training_frames.h"
#include "splats/checks.h"
#include "splats/formats/splat_file.h"
#include "splats/formats/stored.h"
#include "splats/renderer.h"
#include "splats/seeding.h"
#include "splats/surface.h"
#include "splats/trainer.h"
#include "splats/transform.h"

namespace hashlight {

using namespace splats;

namespace {

/// The steps over which the schedules run if there is no budget.
constexpr double kStepsWithoutBudget = 10'000;
/// Looking for splats that have strayed into erased space takes a copy of them all.
constexpr int kStepsPerSweep = 1000;
/// With fewer photos, splats also learn from this many views of the field. A CPU would spend its
/// whole budget on drawing them.
constexpr std::size_t kManyPhotos = 100;
constexpr int kFieldViews = 250;
/// A younger field is a poor teacher, and the mark of a budget that is too short for those views.
constexpr int kStepsToTeach = 800;

/// The most splats that training has the memory for. A GPU also holds its context and the field,
/// and half of the rest is left for photos and pictures.
int room_for_splats(const ChosenBackend& chosen, double max_device_mib) {
  constexpr double kBytesPerSplat = 2 * (sizeof(Splat) + sizeof(Learning)) + 250;
  constexpr double kContextAndField = 0x1p30;
  auto bytes = static_cast<double>(chosen.cuda ? chosen.device_bytes
                                               : available_memory().value_or(UINT64_MAX));
  if (chosen.cuda && max_device_mib > 0) bytes = lesser(bytes, max_device_mib * 0x1p20);
  if (chosen.cuda) bytes = greater(bytes - kContextAndField, bytes / 4);
  return static_cast<int>(clamp<double>(bytes / 2 / kBytesPerSplat, 1, kMaxSplats));
}

}  // namespace

struct SplatModel::State {
  explicit State(const SplatSetup& given) : setup(given) {
    check_settings(setup.settings);
    if (setup.scene) {
      check_scene(*setup.scene);
      frames = training_frames(*setup.scene);
    }
    const ChosenBackend chosen = choose_backend(setup.backend);
    device = chosen.describe();
    room = room_for_splats(chosen, setup.max_device_mib);
    if (chosen.cuda && setup.max_device_mib > 0) {
      limit.emplace(MemoryBudget::of_gpu(),
                    static_cast<std::size_t>(setup.max_device_mib * 0x1p20));
    }
    backend = make_splat_backend(chosen);
  }

  void load(const std::vector<Splat>& splats, int splats_degree) {
    trainer.reset();
    backend->load(splats);
    bounds = bounds_of(splats);
    degree = splats_degree;
  }

  void load(LoadedSplats loaded) {
    description = std::move(loaded.description);
    warnings = std::move(loaded.warnings);
    load(loaded.cloud.splats, loaded.cloud.degree);
  }

  /// Takes out the splats that are in erased space, and returns them.
  std::vector<Splat> sweep() {
    if (!erased) return {};
    std::vector<Splat> splats = backend->splats();
    std::vector<Splat> strays = take_out(splats, erased);
    if (strays.empty() || splats.empty()) return {};
    load(splats, degree);
    return strays;
  }

  /// Takes out the splats that are outside the crop box, and returns them.
  std::vector<Splat> take_out_cropped(std::vector<Splat>& splats) const {
    if (!description.crop) return {};
    return take_out(splats, [&](Vec3d point) { return !description.crop->contains(point); });
  }

  std::vector<Lesson> lessons() const {
    std::vector<Lesson> all(frames.size());
    const bool is_against_black = has_black_backdrop(*setup.scene);
    parallel_for(all.size(), 1, [&](std::size_t i) {
      const Frame& frame = *frames[i];
      all[i] = {description.calibration.refined(frame.camera), &frame.photo,
                Lesson::shows_through(frame.photo), is_against_black};
    });
    return all;
  }

  /// Settles `max_splats`. By default it follows the photos' detail, up to what trains quickly.
  void settle_max_splats(const std::vector<Lesson>& all) {
    int& count = setup.settings.max_splats;
    if (count > room) {
      fail("there is memory to train {} splats, and not {}; lower --max_splats", room, count);
    }
    if (count > 0) return;
    const double most = device.backend == "cuda" ? 3'200'000 : 200'000;
    count = lesser(static_cast<int>(clamp(splats_for_detail(all), 20'000.0, most)), room);
    count = clamp(setup.settings.default_limit, 1, count);
  }

  /// Rather than an object that is cut out, whose empty pixels keep fog away.
  bool shows_a_place() const {
    return !std::ranges::all_of(frames, Lesson::shows_through, &Frame::photo);
  }

  void require_photos() const {
    if (frames.empty()) fail("there are no photos to train on; open a scene with the splats");
  }

  void start_training() {
    std::vector<Lesson> all = lessons();
    settle_max_splats(all);
    trainer.emplace(*backend, std::move(all), field_views, setup.settings, description.near(),
                    degree, seed(), earlier_steps());
    description.record.add(*setup.scene);
  }

  std::uint32_t seed() const { return static_cast<std::uint32_t>(setup.seed ^ setup.seed >> 32); }
  SplatRenderer renderer() const { return {*backend, description, degree}; }

  /// The used share of the budget, `more` seconds after the last slice.
  double progress(double more = 0) const {
    const auto share = [](double used, double all) { return used < all ? used / all : 1; };
    const auto steps = static_cast<double>(description.step - budget_step);
    return greater(budget.steps ? share(steps, static_cast<double>(*budget.steps)) : 0,
                   budget.seconds ? share(seconds + more - budget_second, *budget.seconds) : 0);
  }

  /// The steps that the splats were worth when the budget was set.
  std::int64_t earlier_steps() const {
    return greater<std::int64_t>(budget_step + description.credit, 0);
  }

  /// The place in the schedules, from 0 to 1. They span the earlier steps and the budget together,
  /// so a short budget only polishes fitted splats.
  double place_in_schedule(double more) const {
    const auto earlier = static_cast<double>(earlier_steps());
    const auto steps = static_cast<double>(description.step - budget_step);
    if (!budget.steps && !budget.seconds) {
      return lesser((earlier + steps) / kStepsWithoutBudget, 1.0);
    }
    const double used = progress(more);
    if (earlier == 0) return used;
    const double expected = used > 0 ? steps / used : 0;
    return (earlier + steps) / (earlier + expected);
  }

  SplatSetup setup;
  std::vector<const Frame*> frames;
  DeviceInfo device;
  int room = 0;
  std::optional<MemoryBudget::Limit> limit;
  std::vector<FieldView> field_views;
  std::unique_ptr<SplatBackend> backend;
  Description description;
  std::optional<CropBox> bounds;  ///< Found again when a fit has ended.
  int degree = 0;
  Region erased;
  std::vector<std::string> warnings;

  std::optional<SplatTrainer> trainer;
  Budget budget;
  std::int64_t budget_step = 0;  ///< When the budget was set.
  double budget_second = 0;
  double seconds = 0;
  BatchStats batch;
};

SplatModel::SplatModel(Renderable& field, const SplatSetup& setup)
    : state_(std::make_unique<State>(setup)) {
  const Stopwatch start;
  State& s = *state_;
  s.require_photos();
  s.description = {field.framing(), field.home_view(), field.crop(), field.training_record()};
  const Uncropped whole(field);
  s.description.calibration = Calibration::of(field, *setup.scene, s.frames);
  const std::vector<Lesson> lessons = s.lessons();
  s.settle_max_splats(lessons);
  const SplatSettings& settings = s.setup.settings;
  const auto* const trained = dynamic_cast<const Trainable*>(&field);
  if (settings.start == SplatStart::kPoints) {
    s.load(seed_from_points(*setup.scene, settings.max_splats), 0);
  } else {
    s.load(seed_from_field(field, lessons, settings.max_splats, s.seed()), 0);
    s.description.record.add(*setup.scene);  // The seeds have the photos' colours.
    if (s.device.backend == "cuda" && s.shows_a_place() && lessons.size() < kManyPhotos &&
        (trained == nullptr || trained->stats().step >= kStepsToTeach)) {
      s.field_views = views_between(field, lessons, kFieldViews, s.seed());
    }
  }
  s.seconds = start.seconds() + (trained != nullptr ? trained->stats().seconds : 0);
}

SplatModel::SplatModel(const SplatCloud& cloud, const SplatSetup& setup)
    : state_(std::make_unique<State>(setup)) {
  check_cloud(cloud);
  state_->description = Description::guessed(cloud, setup.scene.get(), Framing{}.up);
  state_->load(cloud.splats, cloud.degree);
  set_max_splats(setup.settings.max_splats);
}

SplatModel::SplatModel(const std::filesystem::path& file, const SplatSetup& setup)
    : state_(std::make_unique<State>(setup)) {
  state_->load(load_splats(file, setup.scene.get()));
  set_max_splats(setup.settings.max_splats);
}

SplatModel::SplatModel(std::span<const std::uint8_t> bytes, const SplatSetup& setup)
    : state_(std::make_unique<State>(setup)) {
  state_->load(decode_stored_splats(bytes));
  set_max_splats(setup.settings.max_splats);
}

SplatModel::~SplatModel() = default;

int SplatModel::count() const { return state_->backend->count(); }

SplatCloud SplatModel::cloud() {
  SplatCloud cloud{state_->backend->splats(), state_->degree};
  state_->take_out_cropped(cloud.splats);
  if (state_->erased) take_out(cloud.splats, state_->erased);
  return cloud;
}

int SplatModel::save(const std::filesystem::path& file, SplatFrame frame) {
  SplatCloud shown = cloud();
  const auto written = static_cast<int>(shown.splats.size());
  export_splats(file, std::move(shown), state_->description, frame);
  return written;
}

EmbeddedSplats SplatModel::embed() { return embed_splats(cloud(), state_->description); }

void SplatModel::set_max_splats(int count) {
  State& s = *state_;
  check_settings({.max_splats = count});
  s.setup.settings.max_splats = count;
  s.trainer.reset();
  if (count == 0 || count >= s.backend->count()) return;
  std::vector<Splat> splats = s.backend->splats();
  // Closing the holes takes high rates again. Dropping the faintest few leaves hardly any.
  const double kept = std::pow(count / static_cast<double>(splats.size()), 4);
  Description& about = s.description;
  about.credit = std::llround(kept * static_cast<double>(about.step + about.credit)) - about.step;
  // What the crop box hides goes first, unless there are photos, which show it too.
  std::vector<Splat> hidden = can_train() ? std::vector<Splat>{} : s.take_out_cropped(splats);
  const Vec3d viewpoint = home_view().pose.position;
  keep_most_visible(splats, count, viewpoint);
  keep_most_visible(hidden, count - static_cast<int>(splats.size()), viewpoint);
  splats.insert(splats.end(), hidden.begin(), hidden.end());
  s.load(splats, s.degree);
}

std::vector<std::uint8_t> SplatModel::to_bytes(bool compact) {
  return encode_stored_splats({state_->backend->splats(), state_->degree}, state_->description,
                              compact);
}

std::vector<Splat> SplatModel::keep_empty(Region region) {
  state_->erased = std::move(region);
  return state_->sweep();
}

void SplatModel::restore(std::span<const Splat> splats) {
  if (splats.empty()) return;
  SplatCloud all{state_->backend->splats(), state_->degree};
  all.splats.insert(all.splats.end(), splats.begin(), splats.end());
  check_cloud(all);
  state_->load(all.splats, all.degree);
}

const DeviceInfo& SplatModel::device() const { return state_->device; }
const Framing& SplatModel::framing() const { return state_->description.framing; }
const Camera& SplatModel::home_view() const { return state_->description.home_view; }
CropBox SplatModel::bounds() const {
  if (!state_->bounds) state_->bounds = bounds_of(state_->backend->splats());
  return *state_->bounds;
}
Camera SplatModel::refined(const Camera& camera) const {
  return state_->description.calibration.refined(camera);
}
const TrainingRecord& SplatModel::training_record() const { return state_->description.record; }
float SplatModel::least_transmittance() const { return kLeastTransmittance; }

Picture SplatModel::render(const Camera& camera, const RenderOptions& options) {
  return state_->renderer().picture(camera, options);
}
SurfaceMap SplatModel::render_surface(const Camera& camera, const RenderOptions& /*options*/) {
  return surface_of(render_depth(camera), camera);
}
DepthMap SplatModel::render_depth(const Camera& camera) {
  return state_->renderer().depths(camera);
}
std::unique_ptr<SharedTexture> SplatModel::share_texture(unsigned texture_name) {
  return state_->backend->share_texture(texture_name);
}
void SplatModel::render(const Camera& camera, const RenderOptions& options,
                        SharedTexture& texture) {
  state_->renderer().draw(camera, options);
  state_->backend->write_texture(texture);
  std::optional<double>& unit = dynamic_cast<SharedFrame&>(texture).depth_unit;
  if (unit) unit = framing().scale;  // Splats are in the dataset's units.
}
FrameStats SplatModel::time_frame(const Camera& camera, const RenderOptions& options) {
  const Stopwatch stopwatch;
  const std::int64_t pairs = state_->renderer().draw(camera, options);
  state_->backend->finish();
  return {stopwatch.seconds(), pairs};
}

const std::optional<CropBox>& SplatModel::crop() const { return state_->description.crop; }
void SplatModel::set_crop(const std::optional<CropBox>& crop) {
  if (crop) check_crop(*crop);
  state_->description.crop = crop;
}

bool SplatModel::can_train() const { return !state_->frames.empty(); }

void SplatModel::set_budget(const Budget& budget) {
  state_->budget = budget;
  if (budget.seconds && !budget.steps && state_->shows_a_place()) {
    state_->budget.steps = useful_steps(static_cast<int>(state_->frames.size()));
  }
  state_->budget_step = state_->description.step;
  state_->budget_second = state_->seconds;
}

bool SplatModel::train(double seconds) {
  State& s = *state_;
  s.require_photos();
  if (s.progress() >= 1) return false;
  const Stopwatch slice;
  const std::int64_t sweeps = s.description.step / kStepsPerSweep;
  if (!s.trainer) s.start_training();
  do {
    s.batch = s.trainer->step(static_cast<float>(s.place_in_schedule(slice.seconds())));
    s.degree = s.trainer->degree();
    ++s.description.step;
  } while (slice.seconds() < seconds && s.progress(slice.seconds()) < 1);
  s.backend->finish();
  s.batch.loss = s.backend->tally().squared_error;
  if (s.progress(slice.seconds()) >= 1 || s.description.step / kStepsPerSweep > sweeps) s.sweep();
  s.seconds += slice.seconds();
  if (s.progress() >= 1) s.bounds.reset();
  return s.progress() < 1;
}

std::vector<std::string> SplatModel::take_warnings() { return std::exchange(state_->warnings, {}); }

TrainingStats SplatModel::stats() const {
  return {state_->description.step, state_->seconds, state_->progress(), state_->batch};
}

void SplatModel::save_snapshot(const std::filesystem::path& file, bool /*with_optimizer*/) {
  save_splat_snapshot(file, {state_->backend->splats(), state_->degree}, state_->description);
}

Workspace& SplatModel::workspace() { return state_->description.workspace; }

void SplatModel::set_profiling(bool on) { state_->backend->timer.set_on(on); }
std::vector<StageTime> SplatModel::stage_times() { return state_->backend->timer.stages(); }

}  // namespace hashlight
