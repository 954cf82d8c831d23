#include "cli/run.h"

#include <algorithm>
#include <exception>

#include "cli/console.h"
#include "cli/jobs.h"
#include "cli/lighting.h"
#include "cli/opening.h"
#include "cli/serving.h"
#include "cli/splat_budget.h"
#include "cli/window.h"
#include "core/fail.h"
#include "core/json_node.h"
#include "hashlight/gpu.h"
#include "nerf/starting_model.h"
#include "scene/inspect.h"
#include "session/views.h"

namespace hashlight {
namespace {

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
  print_loader_notes(*scene);
  for (const std::string& warning : network_warnings({.network = inputs.network})) {
    note("warning: {}", warning);
  }
  static_cast<void>(std::fputs(inspect_json(*scene, config).c_str(), stdout));
}

/// Finding a capture's cameras may take minutes, so the plainest outputs are checked before it.
void check_before_loading(const Options& options) {
  std::vector<Output> outputs{{options.save_snapshot, "the snapshot", Output::Kind::kSnapshot},
                              {options.report, "the report", Output::Kind::kReport}};
  std::erase_if(outputs, [](const Output& output) { return output.file.empty(); });
  check_outputs(outputs, {});
}

/// A scene trains unless told not to; a snapshot only when told to.
bool wants_training(const Options& options, const TestbedSetup& setup, bool in_window) {
  if (options.has_budget()) return options.budget.steps != 0 && options.budget.seconds != 0.0;
  if (!in_window && !setup.snapshot.empty() && options.train == true) {
    throw UsageError("--train: without the window a snapshot needs a budget; add --seconds");
  }
  return options.train.value_or(setup.snapshot.empty());
}

SessionOptions session_options(const Options& options, const CameraFiles& cameras, bool must_save) {
  SessionOptions session{.with_optimizer = !options.no_optimizer_state,
                         .compact = options.compact_snapshot,
                         .autosave_folder = autosave_folder(),
                         .profile = options.profile};
  if (must_save || options.compact_snapshot || !options.save_snapshot.empty()) {
    session.destination = options.save_snapshot;
  }
  for (const auto& scene : {cameras.test, cameras.screenshots}) {
    if (scene) session.sources.scenes.push_back(scene);
  }
  if (!options.lighting.map.empty()) session.sources.files.push_back(options.lighting.map);
  if (!options.camera_path.empty()) session.sources.files.push_back(options.camera_path);
  return session;
}

void check_run(Session& session, std::vector<Job> jobs, const Options& options, bool training) {
  const TestbedSetup& setup = session.model().setup();
  if (training && !session.model().can_train()) {
    fail("{}: there are no photos to train on; name a scene that has training frames",
         (setup.scene ? setup.scene->source : setup.snapshot).string());
  }
  if (session.has_destination())
    jobs.emplace(jobs.begin(), job::SaveSnapshot{.file = options.save_snapshot,
                                                 .compact = options.compact_snapshot});
  session.check(jobs);
  if (options.films && options.sets_shutter && options.video.shutter > 0 &&
      options.video.render.samples_per_pixel == 1) {
    note("warning: --video_shutter has no effect with one sample a pixel; raise --video_spp");
  }
}

/// The box of --crop is meant in the levelled frame, so it has waited for that.
void level(Session& session, const Options& options, bool is_done = false) {
  if (!is_done) session.apply(edit::Reframe{std::get<WorldFrame>(session.run(job::FindLevel{}))});
  if (options.sets_crop) session.apply(edit::Crop{options.crop, /*undoable=*/false});
}

void introduce(const OpenModel& model, const CameraFiles& cameras, bool training) {
  if (const Scene* scene = model.scene()) {
    print_loader_notes(*scene);
    note("scene: {}, {} photos", scene->source.string(), scene->frames.size());
  }
  for (const auto& scene : {cameras.test, cameras.screenshots}) {
    if (scene) print_loader_notes(*scene);
  }
  const auto& [backend, name, reason] = model.renderable().device();
  note("backend: {} ({}){}{}", backend, name, reason.empty() ? "" : ": ", reason);
  if (const auto* nerf = model.as<Testbed>();
      training && !model.shows_splats() && nerf != nullptr && nerf->resident_share() < 1) {
    note("{:.0f}% of the photos fit on the device at a time, so they take turns",
         100 * nerf->resident_share());
  }
}

void train_within(Session& session, const Budget& budget, const char* title, const Options& options,
                  live::Guest* guest) {
  if (guest != nullptr) return work_with_guest(session, *guest, options, budget);
  const std::optional<double> checkpoint_every = options.checkpoint_every;
  session.set_budget(budget);
  Progress progress(title);
  const double slice = std::min(kSliceSeconds, checkpoint_every.value_or(kSliceSeconds));
  while (session.train(slice) && !was_interrupted()) {
    if (checkpoint_every) session.checkpoint_every(*checkpoint_every);
    const TrainingStats stats = session.model().stats();
    progress.update(stats.progress, describe_training(stats));
  }
}

void train(Session& session, const Options& options, live::Guest* guest) {
  Budget budget = options.budget;
  if (!options.has_budget()) {
    const bool on_gpu = session.model().renderable().device().backend == "cuda";
    budget.seconds = on_gpu ? kDefaultCudaSeconds : kDefaultCpuSeconds;
    note("training for {} s; --seconds or --n_steps sets another budget", *budget.seconds);
  }
  train_within(session, budget, "training", options, guest);
}

void work_without_window(Session& session, const Options& options, bool training,
                         live::Guest* guest) {
  const OpenModel& model = session.model();
  if (options.gui != false) note("{}, so running as with --no-gui", why_no_window());
  if (model.scene() == nullptr && options.scene.holdout > 0) {
    note("--holdout is not applied: there is no scene; name it beside the snapshot");
  }
  if (training) return train(session, options, guest);
  if (guest != nullptr && !options.has_outputs()) {
    return work_with_guest(session, *guest, options, std::nullopt);
  }
  if (!options.has_outputs() && plan_views(model.scene(), nullptr).empty()) {
    note("nothing to train or to render; --screenshot_dir writes a picture");
  }
}

void work_in_window(Session& session, const Options& options, bool training,
                    const std::optional<Budget>& splat_budget, live::Guest* guest) {
  const std::string name = session.model().name();
  if (options.checkpoint_every) {
    note("--checkpoint_every is not applied: the window has its own autosave; add --no-gui");
  }
  if (options.level && training) {
    note("--level is applied when the window closes; L levels the scene at any time");
  }
  show_in_window(session, options, training, splat_budget, guest);
  if (options.has_outputs() && session.serial() != 1) {
    fail(
        "{}: was replaced in the window, so the results asked for on the command line were not "
        "written",
        name);
  }
  // The window closed by itself, so nobody was asked about the training.
  if (session.unsaved() && !session.has_destination()) session.set_destination({});
}

void tell_training(Session& session) {
  const auto tell = [](std::string text) {
    show_message({Message::Kind::kResult, std::move(text)});
  };
  const auto [step, seconds, progress, batch] = session.model().stats();
  if (seconds > 0) tell(fmt::format("trained to step {} in {:.2f} s", step, seconds));
  const Profile& profile = session.report().step_profile;
  if (profile.repeats == 0) return;
  tell(profile_table("step", profile));
  tell(fmt::format("last step: {} rays, {:.1f} samples a ray; {} evaluated, {} visible, {} trained",
                   batch.rays,
                   static_cast<double>(batch.samples_evaluated) / std::max(batch.rays, 1),
                   batch.samples_evaluated, batch.samples_visible, batch.samples_trained));
}

/// A snapshot that had to go elsewhere fails the run, but only after the other results.
void write_results(Session& session, std::span<const Job> jobs) {
  std::optional<Error> unsaved;
  try {
    if (session.has_destination()) session.save_at_destination();
  } catch (const Error& error) {
    unsaved = error;
  }
  try {
    tell_training(session);
    for (const Job& job : jobs) {
      stop_if_interrupted();
      Progress progress(title_of(job));
      session.run(job, progress.listener());
    }
  } catch (const std::exception& error) {
    if (!unsaved) throw;
    note("hashlight: {}", explain(error));
  }
  if (unsaved) throw Error(*unsaved);
}

/// Leaves the opened model's own budget in `options`. Returns that of the splats, if they are still
/// to be made from a field.
std::optional<Budget> plan_splats(const OpenModel& model, Options& options) {
  if (!options.splats.any()) return std::nullopt;
  if (auto* const splats = model.as<SplatModel>()) {
    if (options.splats.start != SplatStart::kField) {
      throw UsageError("--splat_start: the model has splats already; open the scene alone");
    }
    splats->set_max_splats(options.splats.max_splats);
    if (options.splats.seconds) options.budget.seconds = options.splats.seconds;
    return std::nullopt;
  }
  const auto [field, splats] =
      SplatBudget::of(options, !model.setup().snapshot.empty(), model.renderable().device());
  options.budget = field;
  return splats;
}

/// Moves the asset's part of the time out of the field's budget. A snapshot is not trained further.
void plan_asset(const OpenModel& model, Options& options) {
  constexpr double kFieldShare = 1.0 / 3;
  std::optional<double>& seconds = options.budget.seconds;
  if (options.exports.asset_file.empty() || seconds.value_or(0) == 0) return;
  const double for_field = model.setup().snapshot.empty() ? kFieldShare * *seconds : 0;
  options.exports.asset_budget.seconds = *seconds - for_field;
  seconds = for_field;
}

void fit_splats(Session& session, const Options& options, const Budget& budget,
                live::Guest* guest) {
  tell_training(session);
  const Stopwatch start;
  session.make_splats({.max_splats = options.splats.max_splats,
                       .default_limit = options.splats.default_limit(),
                       .start = options.splats.start});
  const Budget rest = after(budget, start.seconds());
  if (rest.seconds != 0.0 && rest.steps != 0) {
    train_within(session, rest, "fitting splats", options, guest);
  }
  if (was_interrupted()) session.end_interrupted();
}

}  // namespace

void run(Options options, const Stopwatch& since_start) {
  const Inputs inputs = choose_inputs(options);
  if (options.inspect) return inspect(inputs, options);
  if (options.gpu) with_source("--device", [&] { use_gpu(*options.gpu); });
  check_lighting(inputs, options);
  check_before_loading(options);
  const bool in_window = options.gui != false && can_open_window();
  if (options.gui == true && !in_window) fail("--gui: {}; leave the flag out", why_no_window());
  // The window opens a path that is among the files. Without it, it is filmed, or is a tour.
  options.camera_path = inputs.camera_path;
  options.films |= !in_window && !inputs.camera_path.empty() && options.splats.page.empty();
  std::optional<Serving> serving;
  live::Guest* const guest =
      options.serve.port ? &serving.emplace(options, in_window).guest() : nullptr;

  OpenModel model = open_model(inputs, options);
  light_mesh(model, options);
  const CameraFiles cameras{
      read_cameras(options.test_transforms, options, model.scene(), /*photos_optional=*/false),
      read_cameras(options.screenshot_transforms, options, model.scene(),
                   /*photos_optional=*/true)};
  const std::optional<Budget> splat_budget = plan_splats(model, options);
  plan_asset(model, options);
  const bool training = wants_training(options, model.setup(), in_window);
  Session session(std::move(model), session_options(options, cameras, training && !in_window),
                  show_message);
  check_run(session, jobs_from_flags(options, session.model(), cameras), options, training);
  session.report().load_seconds = since_start.seconds();

  const InterruptGuard guard;
  introduce(session.model(), cameras, training);
  session.report().startup_seconds = since_start.seconds();
  std::vector<Job> jobs;
  try {
    if (options.level && !training) level(session, options);
    in_window ? work_in_window(session, options, training, splat_budget, guest)
              : work_without_window(session, options, training, guest);
    if (was_interrupted()) session.end_interrupted();
    if (in_window && !options.has_outputs()) return;
    session.end_training_profile();
    if (options.remove_floaters) session.apply(edit::EraseFloaters{});
    const bool levelled_by_hand = in_window && session.model().frame().is_level;
    if (options.level && training) level(session, options, levelled_by_hand);
    if (splat_budget && session.model().as<SplatModel>() == nullptr) {
      fit_splats(session, options, *splat_budget, guest);
    }
    jobs = jobs_from_flags(options, session.model(), cameras);  // In the frame as it is now.
    // Splats may have no snapshot to go to, and must then outlast a failure of their export.
    if (splat_budget) return write_results(session, jobs);
  } catch (const std::exception& error) {
    session.fail_safely(error);
  }
  write_results(session, jobs);
}

}  // namespace hashlight
