#include "cli/window.h"

#include "cli/console.h"
#include "cli/opening.h"
#include "core/fail.h"
#include "session/options_as_saved.h"
#include "viewer/lobby.h"
#include "viewer/state/goals.h"
#include "viewer/viewer.h"

namespace hashlight {
namespace {

using Outcome = viewer::Lobby::Outcome;

/// The `model` stays empty unless it is done. `as_saved` is as in `live::command::Open`.
Outcome open_in_lobby(viewer::Lobby& lobby, const Inputs& inputs, Options options, bool as_saved,
                      std::optional<OpenModel>& model) {
  const std::filesystem::path& named = inputs.snapshot.empty() ? inputs.scene : inputs.snapshot;
  const std::string name = (named.has_filename() ? named : named.parent_path()).filename();
  const Outcome outcome = lobby.wait_for("Opening " + name, [&](const OnProgress& progress) {
    if (as_saved) options.scene = options_as_saved(inputs, options.scene);
    options.scene.progress = progress;
    model.emplace(open_model(inputs, options));
  });
  if (outcome != Outcome::kDone) model.reset();
  return outcome;
}

/// Shows the start screen until a model is open or the window is closed.
void open_from_start_screen(viewer::Lobby& lobby, std::string problem, Options& options,
                            std::optional<OpenModel>& model) {
  options.snapshot.clear();
  options.camera_path.clear();
  while (const auto files = lobby.choose(std::exchange(problem, {}))) {
    options.files = *files;
    try {
      const Inputs inputs = choose_inputs(options);
      const Outcome outcome = open_in_lobby(lobby, inputs, options, /*as_saved=*/true, model);
      if (model) options.camera_path = inputs.camera_path;
      if (outcome != Outcome::kCancelled) return;
    } catch (const std::exception& error) {
      stop_if_interrupted();
      problem = explain(error);
      note("{}", problem);
    }
  }
}

}  // namespace

bool can_open_window() { return viewer::display_available(); }

std::string_view why_no_window() { return "there is no display"; }

std::optional<OpenedInWindow> open_in_window(const Inputs& inputs, Options& options) {
  const auto lobby =
      std::make_shared<viewer::Lobby>(options.width, options.height, viewer::preferences_file());
  const bool has_task = options.has_outputs() || options.has_budget() || options.serve.port;
  const bool names_files =
      !options.files.empty() || !options.snapshot.empty() || !options.camera_path.empty();
  std::optional<OpenModel> model;
  std::string problem;
  if (has_task || names_files) {
    try {
      const Outcome outcome = open_in_lobby(*lobby, inputs, options, /*as_saved=*/false, model);
      if (has_task && !model) fail("opening was cancelled, so nothing was trained or written");
      if (outcome == Outcome::kClosed) return std::nullopt;
    } catch (const std::exception& error) {
      // A config may be the cause, and nothing would then open from the start screen.
      const bool has_config = !options.setup.overrides.empty() || !options.setup.network.empty();
      if (has_task || has_config || was_interrupted()) throw;
      problem = explain(error);
      note("{}", problem);
    }
  }
  if (!model) open_from_start_screen(*lobby, problem, options, model);
  if (model) return OpenedInWindow{std::move(*model), lobby};
  if (!problem.empty()) throw Error(problem);
  return std::nullopt;
}

void show_in_window(viewer::Lobby& lobby, Session& session, const Options& options, bool training,
                    const std::optional<Budget>& splat_budget, live::Guest* guest) {
  VideoOptions video = options.video;
  video.frames_per_second = options.video_fps.value_or(video.frames_per_second);
  video.transparent = options.transparent;
  viewer::PictureSettings picture{.samples_per_pixel = options.careful_render.samples_per_pixel,
                                  .transparent = options.transparent};
  if (options.width && options.height) {
    picture.width = video.width = *options.width;
    picture.height = video.height = *options.height;
  }
  std::optional<live::command::MakeSplats> then_splats;
  if (splat_budget && training)
    then_splats = {options.splats.max_splats, *splat_budget, options.splats.default_limit()};
  const double goal_seconds =
      training && options.budget.seconds
          ? *options.budget.seconds
          : viewer::Goals::of(session.model().renderable().device()).standard;
  const viewer::ViewerOptions window{
      .width = options.width,
      .height = options.height,
      .preferences = viewer::preferences_file(),
      .controls = {.render = options.fast_render,
                   .background = options.background,
                   .scene_options = options.scene,
                   .with_optimizer = !options.no_optimizer_state,
                   .picture = picture,
                   .video = video,
                   .geometry = {options.exports.mesh, options.exports.max_points,
                                options.exports.volume_resolution},
                   .splats = {options.splats.max_splats, options.splats.seconds.value_or(0),
                              options.splats.frame},
                   .goal_seconds = goal_seconds,
                   .camera_path = options.camera_path,
                   .asset_budget = options.exports.asset_budget},
      .work = {
          .training = training,
          .budget = training ? options.budget : Budget{},
          .goal = {.seconds = goal_seconds},
          .is_demo = options.files.empty() && options.snapshot.empty() && !options.has_outputs(),
          .quit_when_trained = training && options.has_budget() && options.has_outputs(),
          .snapshot = job::SaveSnapshot{options.save_snapshot}.discards() ? std::filesystem::path()
                                                                          : options.save_snapshot,
          .then_splats = then_splats,
          .capture = options.capture,
          .background = options.background,
          .is_interrupted = was_interrupted,
          .guest = guest}};
  viewer::Viewer(session, window, lobby).run();
}

}  // namespace hashlight
