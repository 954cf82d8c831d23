#include "cli/jobs.h"

#include <algorithm>

#include "core/fail.h"
#include "session/defaults.h"
#include "session/views.h"
#include "video/automatic_path.h"
#include "video/moved_path.h"

namespace hashlight {
namespace {

/// Leaves out exposure, tone curve, depth of field and false colours, which no photo has.
RenderOptions without_look(const RenderOptions& settings) {
  return {.samples_per_pixel = settings.samples_per_pixel,
          .snap_to_pixel_centers = settings.snap_to_pixel_centers,
          .min_transmittance = settings.min_transmittance,
          .step_scale = settings.step_scale};
}

std::vector<View> chosen_views(const Scene& scene, const std::vector<std::size_t>& numbers) {
  std::vector<View> views;
  if (numbers.empty()) std::ranges::transform(scene.frames, std::back_inserter(views), view_of);
  for (const std::size_t number : numbers) {
    if (number >= scene.frames.size()) {
      fail("{}: has no frame {}; --screenshot_frames takes 0 to {}", scene.source.string(), number,
           scene.frames.size() - 1);
    }
    views.push_back(view_of(scene.frames[number]));
  }
  return views;
}

/// Whether the screenshots of held-out views would be the very pictures that are scored.
bool screenshots_are_as_scored(const Options& options) {
  return options.screenshot_format == "png" && !options.transparent && !options.width &&
         !options.height && options.careful_render == without_look(options.careful_render);
}

job::Screenshots screenshots_of(std::span<const View> views, const Options& options,
                                bool with_pictures) {
  job::Screenshots job{
      .folder = options.screenshot_dir,
      .width = options.width,
      .height = options.height,
      .render = options.careful_render,
      .background = options.transparent ? std::nullopt : std::optional(options.background)};
  const std::vector<std::string> stems = job::screenshot_stems(views);
  for (std::size_t i = 0; i < views.size(); ++i) {
    job.views.push_back(
        {views[i].camera, with_pictures ? stems[i] + '.' + options.screenshot_format : "",
         options.screenshot_depth ? stems[i] + ".depth." + options.depth_format : "",
         options.screenshot_normals ? stems[i] + ".normals.exr" : ""});
  }
  return job;
}

/// A view is rendered once, where that serves both its score and its screenshot.
void add_scores_and_screenshots(std::vector<Job>& jobs, const Options& options,
                                const OpenModel& model, const CameraFiles& cameras) {
  job::Evaluate evaluate{cameras.test, without_look(options.careful_render), options.background};
  if (options.screenshot_dir.empty()) {
    jobs.emplace_back(evaluate);
    return;
  }

  std::vector<View> views = plan_views(model.scene(), cameras.test.get());
  const bool shared = !cameras.screenshots && !views.empty() && screenshots_are_as_scored(options);
  if (shared) evaluate.screenshot_folder = options.screenshot_dir;
  jobs.emplace_back(evaluate);
  if (shared && !options.screenshot_depth && !options.screenshot_normals) return;
  if (cameras.screenshots) views = chosen_views(*cameras.screenshots, options.screenshot_frames);
  if (views.empty() && model.scene() != nullptr) {
    std::ranges::transform(model.scene()->views_to_render, std::back_inserter(views), view_of);
  }
  if (views.empty()) views.push_back({"home", model.engine().home_view()});
  jobs.emplace_back(screenshots_of(views, options, !shared));
}

VideoOptions video_options(const Options& options, const CameraPath& path) {
  const VideoFormat format{options.width, options.height, options.video_fps};
  VideoOptions video = format.applied_to(options.video, path);
  video.render = options.careful_render;
  video.render.samples_per_pixel = options.video.render.samples_per_pixel;
  video.render.snap_to_pixel_centers = video.render.samples_per_pixel == 1;
  video.background = options.background;
  video.transparent = options.transparent;
  return video;
}

std::optional<CameraPath> path_of(const Options& options, const OpenModel& model) {
  if (options.camera_path.empty()) return std::nullopt;
  return load_camera_path(options.camera_path, model.renderable().framing(), model.scene(),
                          model.frame());
}

job::SaveVideo video_along(const CameraPath& path, const Options& options) {
  return {options.video_output, path, video_options(options, path)};
}

CameraPath automatic_path_for(const Options& options, const OpenModel& model) {
  // An untrained field has no surfaces to plan by.
  if (!model.shows_splats() && model.can_train() && model.stats().step == 0) {
    return plain_orbit(model.renderable());
  }
  const VideoOptions video = video_options(options, {});
  return automatic_path(model.renderable(), model.photo_views(), 1.0 * video.width / video.height);
}

}  // namespace

std::vector<Job> jobs_from_flags(const Options& options, const OpenModel& model,
                                 const CameraFiles& cameras) {
  const bool needs_path = options.films || !options.splats.page.empty();
  const std::optional<CameraPath> path = needs_path ? path_of(options, model) : std::nullopt;
  std::vector<Job> jobs;
  if (!options.splats.file.empty()) {
    jobs.emplace_back(job::SaveSplats{options.splats.file, options.splats.frame,
                                      options.exports.mesh.surface.isolate});
  }
  if (!options.splats.page.empty()) {
    jobs.emplace_back(job::SavePage{options.splats.page, options.splats.page_title,
                                    options.background, path.value_or(CameraPath{})});
  }
  if (!options.save_cameras.empty()) jobs.emplace_back(job::SaveCameras{options.save_cameras});
  add_scores_and_screenshots(jobs, options, model, cameras);
  if (options.time_frames) {
    jobs.emplace_back(
        job::TimeFrames{cameras.test, without_look(options.fast_render), options.background});
  }
  if (!options.report.empty()) jobs.emplace_back(job::SaveReport{options.report});

  const ExportOptions& exports = options.exports;
  if (!exports.mesh_file.empty())
    jobs.emplace_back(job::SaveMesh{exports.mesh_file, {exports.mesh}});
  if (!exports.asset_file.empty()) {
    jobs.emplace_back(job::SaveAsset{exports.asset_file, exports.mesh, exports.asset_budget});
  }
  if (!exports.points_file.empty()) {
    jobs.emplace_back(job::SaveMesh{exports.points_file,
                                    {PointOptions{exports.mesh.surface, exports.max_points}}});
  }
  if (!exports.volume_file.empty())
    jobs.emplace_back(job::SaveVolume{exports.volume_file, exports.volume_resolution});
  if (options.films) {
    jobs.emplace_back(video_along(path ? *path : plain_orbit(model.renderable()), options));
  }
  return jobs;
}

void settle_camera_paths(std::span<Job> jobs, const Options& options, const OpenModel& model) {
  for (Job& one : jobs) {
    if (auto* const page = std::get_if<job::SavePage>(&one)) {
      page->tour = path_of(options, model).value_or(CameraPath{});
    } else if (auto* const video = std::get_if<job::SaveVideo>(&one)) {
      const std::optional<CameraPath> given = path_of(options, model);
      *video = video_along(given ? *given : automatic_path_for(options, model), options);
    }
  }
}

}  // namespace hashlight
