#include "cli/run.h"

#include <algorithm>
#include <exception>

#include "cli/budgets.h"
#include "cli/console.h"
#include "cli/jobs.h"
#include "cli/lighting.h"
#include "cli/opening.h"
#include "cli/results.h"
#include "cli/serving.h"
#include "cli/window.h"
#include "core/fail.h"
#include "core/json_node.h"
#include "hashlight/gpu.h"
#include "nerf/starting_model.h"
#include "scene/inspect.h"
#include "session/defaults.h"
#include "session/views.h"

namespace hashlight {
namespace {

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

bool uses_window(const Options& options) {
  const bool in_window = options.gui != false && can_open_window();
  if (options.gui == true && !in_window) fail("--gui: {}; leave the flag out", why_no_window());
  return in_window;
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

void check_can_train(const OpenModel& model) {
  if (model.can_train()) return;
  const TestbedSetup& setup = model.setup();
  fail("{}: there are no photos to train on; name a scene that has training frames",
       (setup.scene ? setup.scene->source : setup.snapshot).string());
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
    note("the photos exceed GPU memory, so a rotating {:.0f}% of their rows stays on the GPU",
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
    budget.seconds = default_training_seconds(session.model().renderable().device());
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

void work_in_window(viewer::Lobby& lobby, Session& session, const Options& options, bool training,
                    const std::optional<Budget>& splat_budget, live::Guest* guest) {
  const std::string name = session.model().name();
  if (options.checkpoint_every) {
    note("--checkpoint_every is not applied: the window has its own autosave; add --no-gui");
  }
  if (options.level && training) {
    note("--level is applied when the window closes; L levels the scene at any time");
  }
  show_in_window(lobby, session, options, training, splat_budget, guest);
  if (options.has_outputs() && session.serial() != 1) {
    fail(
        "{}: was replaced in the window, so the results asked for on the command line were not "
        "written",
        name);
  }
  // The window closed by itself, so nobody was asked about the training.
  if (session.unsaved() && !session.has_destination()) session.set_destination({});
}

void fit_splats(Session& session, const Options& options, const Budget& budget,
                live::Guest* guest) {
  tell_training(session);
  const Budget rest = session.make_splats({.max_splats = options.splats.max_splats,
                                           .default_limit = options.splats.default_limit(),
                                           .start = options.splats.start},
                                          budget);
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
  const bool in_window = uses_window(options);
  // The window opens a path that is among the files. Without it, it is filmed, or is a tour.
  options.camera_path = inputs.camera_path;
  options.films |= !in_window && !inputs.camera_path.empty() && options.splats.page.empty();
  std::optional<Serving> serving;
  live::Guest* const guest =
      options.serve.port ? &serving.emplace(options, in_window).guest() : nullptr;

  std::optional<OpenedInWindow> opened = in_window ? open_in_window(inputs, options) : std::nullopt;
  if (in_window && !opened) return;
  OpenModel model = opened ? std::move(opened->model) : open_model(inputs, options);
  light_mesh(model, options);
  const CameraFiles cameras{
      read_cameras(options.test_transforms, options, model.scene(), /*photos_optional=*/false),
      read_cameras(options.screenshot_transforms, options, model.scene(),
                   /*photos_optional=*/true)};
  const std::optional<Budget> splat_budget = share_budget(model, options);
  const bool training = wants_training(options, model.setup(), in_window);
  Session session(std::move(model), session_options(options, cameras, training && !in_window),
                  show_message);
  std::vector<Job> jobs = jobs_from_flags(options, session.model(), cameras);
  if (training) check_can_train(session.model());
  check_results(session, jobs, options);
  session.report().recipe = Recipe::of(session.model(), options.arguments);
  session.report().load_seconds = since_start.seconds();

  const InterruptGuard guard;
  introduce(session.model(), cameras, training);
  session.report().startup_seconds = since_start.seconds();
  try {
    if (options.level && !training) level(session, options);
    in_window ? work_in_window(*opened->lobby, session, options, training, splat_budget, guest)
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
    settle_camera_paths(jobs, options, session.model());
    // Splats may have no snapshot to go to, and must then outlast a failure of their export.
    if (splat_budget) return write_results(session, jobs);
  } catch (const std::exception& error) {
    session.fail_safely(error);
  }
  write_results(session, jobs);
}

}  // namespace hashlight
