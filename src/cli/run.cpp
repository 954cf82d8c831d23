#include "cli/run.h"

#include <cmath>
#include <exception>
#include <future>

#include "cli/console.h"
#include "cli/exports.h"
#include "cli/film.h"
#include "cli/opening.h"
#include "cli/report.h"
#include "cli/screenshots.h"
#include "cli/window.h"
#include "core/fail.h"
#include "hashlight/camera_file.h"
#include "nerf/snapshot/snapshot.h"
#include "scene/inspect.h"
#include "session/diagnosis.h"
#include "session/saving.h"
#include "train/viewpoints.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

constexpr double kDefaultCudaSeconds = 10;
constexpr double kDefaultCpuSeconds = 60;
/// The device runs dry once in this time, while the progress bar is updated.
constexpr double kSliceSeconds = 0.25;

void inspect(const Inputs& inputs, const Options& options) {
  if (inputs.scene.empty()) {
    fail("{}: --inspect describes a scene, not a snapshot; name a folder or a camera file",
         inputs.snapshot.string());
  }
  const std::string config =
      inputs.network.empty() ? "" : resolved_config(inputs.network, options.setup.overrides);
  const auto scene = read_scene(inputs.scene, options.scene, options.capture);
  tell_loader_notes(*scene);
  fmt::print("{}", inspect_json(*scene, config));
}

TestbedSetup load(const Inputs& inputs, const Options& options) {
  // Starting a GPU takes about as long as decoding the photos.
  auto device = std::async(std::launch::async, warm_up_device, options.setup.backend);
  TestbedSetup setup = options.setup;
  setup.scene = read_scene(inputs.scene, options.scene, options.capture);
  setup.snapshot = inputs.snapshot;
  setup.network = inputs.network;
  if (setup.snapshot.empty() && names_instant_ngp_snapshot(options.save_snapshot)) {
    setup.overrides.insert(setup.overrides.begin(), "encoding.contraction=0");
  }
  device.get();
  return setup;
}

/// Applies the flags that are stated against the model's frame, which is only known now.
std::unique_ptr<Testbed> make_testbed(const TestbedSetup& setup, const Options& options) {
  auto testbed = std::make_unique<Testbed>(setup);
  if (options.sets_crop) testbed->set_crop(options.crop);
  if (options.near_distance && setup.scene) {
    const double share =
        *options.near_distance / Viewpoints::of(*setup.scene, testbed->framing()).distance;
    testbed->configure({fmt::format("training.near_distance={}", std::min(share, 2.0))});
  }
  return testbed;
}

/// A scene trains unless told not to; a snapshot only when told to.
bool wants_training(const Options& options, const TestbedSetup& setup, bool in_window) {
  if (options.has_budget()) return options.budget.steps != 0 && options.budget.seconds != 0.0;
  if (!in_window && !setup.snapshot.empty() && options.train == true) {
    throw UsageError("--train: without the window a snapshot needs a budget; add --seconds");
  }
  return options.train.value_or(setup.snapshot.empty());
}

/// One model's way from its files to its results.
class Run {
 public:
  Run(const Inputs& inputs, const Options& options, const Stopwatch& since_start)
      : options_(options),
        since_start_(since_start),
        setup_(load(inputs, options)),
        testbed_(make_testbed(setup_, options)),
        views_(plan_pictures(options, setup_.scene.get(), *testbed_)),
        first_step_(testbed_->stats().step) {
    check_snapshot_format(options.save_snapshot, *testbed_);
    if (!options.save_cameras.empty())
      check_cameras_output(options.save_cameras, setup_.scene.get());
    if (options.films) film_.emplace(options, *testbed_, setup_.scene.get(), views_.sources);
    check_exports(options, setup_.scene.get(), views_.sources);
    check_outputs(options);  // Again: the folders made for one output may now block another.
    report_.device = testbed_->device();
    report_.load_seconds = since_start.seconds();
  }

  void headless() {
    const bool training = wants_training(options_, setup_, false);
    if (training && snapshot_.empty())
      check_snapshot_writable(unused_snapshot_path(model_name(setup_)));
    std::optional<InterruptGuard> guard(std::in_place);
    begin(training);
    if (options_.gui != false) note("{}, so running as with --no-gui", why_no_window());
    if (!setup_.scene && options_.scene.holdout > 0) {
      note("--holdout is not applied: there is no scene; name it beside the snapshot");
    }
    if (training) {
      train();
    } else if (!options_.has_outputs() && views_.held_out.empty()) {
      note("nothing to train or to render; --screenshot_dir writes a picture");
    }
    end_training(training || !snapshot_.empty());
    guard.reset();
    if (failure_) std::rethrow_exception(failure_);
    if (was_interrupted()) {
      fail(
          "interrupted at step {}; to go on, open the snapshot with its scene and the rest of the "
          "budget",
          testbed_->stats().step);
    }
    finish();
  }

  void in_window() {
    const bool training = wants_training(options_, setup_, true);
    begin(training);
    if (options_.checkpoint_every) {
      note("--checkpoint_every is not applied: the window has its own autosave; add --no-gui");
    }
    testbed_ = show_in_window(std::move(testbed_), setup_, options_, training);
    if (!options_.has_outputs()) return;
    if (!testbed_) {
      fail(
          "{}: was replaced in the window, so the results asked for on the command line were not "
          "written",
          model_name(setup_));
    }
    end_training(!snapshot_.empty());
    finish();
  }

 private:
  void begin(bool training) {
    if (training && !testbed_->can_train()) {
      fail("{}: there are no photos to train on; name a scene that has training frames",
           (setup_.scene ? setup_.scene->source : setup_.snapshot).string());
    }
    if (setup_.scene) {
      tell_loader_notes(*setup_.scene);
      note("scene: {}, {} photos", setup_.scene->source.string(), setup_.scene->frames.size());
    }
    for (const auto& cameras : views_.camera_files) tell_loader_notes(*cameras);
    const auto& [backend, name, reason] = report_.device;
    note("backend: {} ({}){}{}", backend, name, reason.empty() ? "" : ": ", reason);
    if (const double share = testbed_->resident_share(); training && share < 1) {
      note("{:.0f}% of the photos fit on the device at a time, so they take turns", 100 * share);
    }
    testbed_->set_profiling(options_.profile);
    report_.startup_seconds = since_start_.seconds();
  }

  void train() {
    Budget budget = options_.budget;
    if (!options_.has_budget()) {
      budget.seconds = report_.device.backend == "cuda" ? kDefaultCudaSeconds : kDefaultCpuSeconds;
      note("training for {} s; --seconds or --n_steps sets another budget", *budget.seconds);
    }
    testbed_->set_budget(budget);
    Progress progress("training");
    const double interval = options_.checkpoint_every.value_or(INFINITY);
    double saved_at = 0;
    while (train_slice(std::min(kSliceSeconds, interval), progress) && !was_interrupted()) {
      const TrainingStats stats = testbed_->stats();
      if (stats.seconds >= saved_at + interval) {
        saved_at = stats.seconds;
        progress.wipe();
        checkpoint();
      }
      progress.update(stats.progress, fmt::format("step {}, {:.1f} s, loss {:.5f}", stats.step,
                                                  stats.seconds, stats.batch.loss));
    }
    if (failure_ || was_interrupted()) return;
    for (const auto& warning : diagnose_training(*testbed_, testbed_->stats(), *setup_.scene)) {
      note("warning: {}", warning);
    }
  }

  /// A failure ends training, and is held back until the model has been saved.
  bool train_slice(double seconds, Progress& progress) {
    bool remains = false;
    try {
      remains = testbed_->train(seconds);
    } catch (const Divergence&) {
      failure_ = std::current_exception();
    }
    for (const std::string& warning : testbed_->take_warnings()) {
      progress.wipe();
      note("warning: {}", warning);
    }
    return remains;
  }

  /// A disk that is full now may have room by the end.
  void checkpoint() {
    try {
      save();
      const TrainingStats stats = testbed_->stats();
      note("checkpoint at step {}, {:.1f} s: {}", stats.step, stats.seconds, snapshot_.string());
    } catch (const Error& error) {
      note("warning: no checkpoint: {}", error.what());
    }
  }

  /// A snapshot without a name takes an unused one, and keeps it.
  void save() {
    snapshot_ = save_or_name_snapshot(*testbed_, snapshot_, model_name(setup_),
                                      !options_.no_optimizer_state);
    for (const std::string& warning : testbed_->take_warnings()) note("warning: {}", warning);
  }

  void end_training(bool saves) {
    report_.training = testbed_->stats();
    if (options_.profile) report_.step_profile = end_profile(report_.training.step - first_step_);
    if (options_.remove_floaters && !was_interrupted() && !failure_) {
      remove_floaters(*testbed_, setup_.scene.get());
    }
    if (!saves) return;
    save();
    fmt::print("saved {}\n", snapshot_.string());
  }

  void finish() {
    if (!options_.save_cameras.empty()) {
      save_cameras(options_.save_cameras, *setup_.scene, *testbed_);
      fmt::print("saved {}\n", options_.save_cameras.string());
    }
    report_.evaluation = score(views_.held_out, options_.careful_render);
    if (!options_.screenshot_dir.empty()) {
      write_screenshots(*testbed_, views_, options_);
      fmt::print("wrote screenshots to {}\n", options_.screenshot_dir.string());
    }
    if (options_.time_frames) measure_frames();
    report_.peak_device_mib = testbed_->peak_device_mib();
    print_report(report_);
    if (!options_.report.empty()) write_report(options_.report, report_);
    write_exports(*testbed_, setup_.scene.get(), options_);
    if (film_) film_->render(*testbed_);
  }

  Evaluation score(std::span<const View> views, const RenderOptions& settings) {
    Progress progress("evaluating");
    return evaluate(*testbed_, views,
                    {without_look(settings), options_.background, progress.listener()});
  }

  void measure_frames() {
    std::vector<View> views = views_.held_out;
    for (View& view : views) view.screenshot.clear();
    const RenderOptions settings = without_look(options_.fast_render);
    time_frames(*testbed_, std::span(views).first(1), settings);  // Allocates and warms the caches.
    report_.frame = {time_frames(*testbed_, views, settings), score(views, settings).mean.psnr};
    if (!options_.profile) return;
    // A pass of its own, since profiling slows the frames.
    testbed_->set_profiling(true);
    time_frames(*testbed_, views, settings);
    report_.frame_profile = end_profile(std::ssize(views));
  }

  Profile end_profile(std::int64_t repeats) {
    Profile profile{testbed_->stage_times(), repeats};
    testbed_->set_profiling(false);
    return profile;
  }

  const Options& options_;
  const Stopwatch& since_start_;
  TestbedSetup setup_;
  std::unique_ptr<Testbed> testbed_;
  PicturePlan views_;
  std::optional<Film> film_;
  std::int64_t first_step_;
  Report report_;
  fs::path snapshot_ = options_.save_snapshot;
  std::exception_ptr failure_;
};

}  // namespace

void run(Options options, const Stopwatch& since_start) {
  const Inputs inputs = choose_inputs(options);
  if (options.inspect) return inspect(inputs, options);
  check_outputs(options);
  const bool in_window = options.gui != false && can_open_window();
  if (options.gui == true && !in_window) fail("--gui: {}; leave the flag out", why_no_window());
  // The window opens a path that is among the files. Without it, there is only filming.
  options.camera_path = inputs.camera_path;
  options.films |= !in_window && !inputs.camera_path.empty();

  Run job(inputs, options, since_start);
  in_window ? job.in_window() : job.headless();
}

}  // namespace hashlight
