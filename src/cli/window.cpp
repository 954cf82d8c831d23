#include "cli/window.h"

#include "cli/console.h"
#include "viewer/state/goals.h"
#include "viewer/viewer.h"

namespace hashlight {

bool can_open_window() { return viewer::display_available(); }

std::string_view why_no_window() { return "there is no display"; }

void show_in_window(Session& session, const Options& options, bool training,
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
                   .camera_path = options.camera_path},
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
  viewer::Viewer(session, window).run();
}

}  // namespace hashlight
