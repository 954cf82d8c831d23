#include "cli/screenshots.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "cli/console.h"
#include "cli/opening.h"
#include "core/fail.h"
#include "core/file.h"
#include "hashlight/view_files.h"
#include "reconstruct/footage.h"
#include "session/views.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

std::vector<View> all_views(const Scene& scene) {
  std::vector<View> views;
  for (const Frame& frame : scene.frames) views.push_back(view_of(frame));
  return views;
}

std::vector<View> chosen_views(const Scene& scene, const std::vector<std::size_t>& numbers) {
  if (numbers.empty()) return all_views(scene);
  std::vector<View> views;
  for (const std::size_t number : numbers) {
    if (number >= scene.frames.size()) {
      fail("{}: has no frame {}; --screenshot_frames takes 0 to {}", scene.source.string(), number,
           scene.frames.size() - 1);
    }
    views.push_back(view_of(scene.frames[number]));
  }
  return views;
}

/// Applies --width and --height. One of them alone keeps the camera's proportions.
Camera sized(const Camera& camera, const Options& options) {
  if (!options.width && !options.height) return camera;
  const double aspect = static_cast<double>(camera.intrinsics.width) / camera.intrinsics.height;
  const auto pixels = [](double length) {
    return std::max(1, static_cast<int>(std::lround(length)));
  };
  return pinhole_view(camera, options.width ? *options.width : pixels(*options.height * aspect),
                      options.height ? *options.height : pixels(*options.width / aspect));
}

/// Whether screenshots are the files that `evaluate` writes.
bool are_opaque_png(const Options& options) {
  return options.screenshot_format == "png" && !options.transparent;
}

fs::path depth_file(const View& view) {
  return fs::path(view.screenshot).replace_extension("depth.exr");
}
fs::path normals_file(const View& view) {
  return fs::path(view.screenshot).replace_extension("normals.exr");
}

/// Names each screenshot after its photo. Photos in different folders may share a stem.
void name_screenshots(std::span<View> views, const Options& options, const SourceFiles& sources) {
  std::set<std::string> taken;
  for (View& view : views) {
    const std::string stem = fs::path(view.name).stem().string();
    std::string name = stem;
    for (int number = 2; !taken.insert(name).second; ++number) {
      name = fmt::format("{}-{}", stem, number);
    }
    view.screenshot = options.screenshot_dir / (name + '.' + options.screenshot_format);
    const auto check = [&](const fs::path& file) {
      check_writable(file);
      sources.keep_from(file, "--screenshot_dir");
    };
    check(view.screenshot);
    if (options.screenshot_depth) check(depth_file(view));
    if (options.screenshot_normals) check(normals_file(view));
  }
}

const Scene& open_camera_file(PicturePlan& plan, const fs::path& file, const Options& options,
                              bool photos_optional) {
  // Cameras found now would be in a frame of their own.
  if (!describes_cameras(file) && find_footage(file)) {
    fail("{}: its pictures have no cameras; name a camera file", file.string());
  }
  SceneOptions scene_options;
  scene_options.downscale = options.scene.downscale;
  scene_options.photos_optional = photos_optional;
  const Scene& cameras = *plan.camera_files.emplace_back(read_scene(file, scene_options));
  plan.sources.add(cameras);
  return cameras;
}

void plan_screenshots(PicturePlan& plan, const Options& options, const Camera& home) {
  if (!options.screenshot_transforms.empty()) {
    const Scene& cameras = open_camera_file(plan, options.screenshot_transforms, options, true);
    plan.screenshots = chosen_views(cameras, options.screenshot_frames);
  } else if (plan.held_out.empty()) {
    plan.screenshots = {View{"home", home, nullptr, {}}};
  } else if (options.width || options.height || !are_opaque_png(options) ||
             options.careful_render != without_look(options.careful_render)) {
    plan.screenshots = plan.held_out;
  }
  for (View& view : plan.screenshots) {
    view.camera = sized(view.camera, options);
    view.photo = nullptr;
  }
  name_screenshots(plan.screenshots.empty() ? plan.held_out : plan.screenshots, options,
                   plan.sources);
}

}  // namespace

RenderOptions without_look(const RenderOptions& settings) {
  return {.samples_per_pixel = settings.samples_per_pixel,
          .snap_to_pixel_centers = settings.snap_to_pixel_centers,
          .min_transmittance = settings.min_transmittance,
          .step_scale = settings.step_scale};
}

PicturePlan plan_pictures(const Options& options, const Scene* scene, const Renderable& model) {
  PicturePlan plan;
  if (scene != nullptr) plan.sources.add(*scene);
  const Scene* const test_cameras =
      options.test_transforms.empty()
          ? nullptr
          : &open_camera_file(plan, options.test_transforms, options, false);
  const auto [held_out, warnings] = plan_views(model, scene, test_cameras);
  plan.held_out = held_out;
  for (const std::string& warning : warnings) note("warning: {}", warning);
  if (options.time_frames && plan.held_out.empty()) {
    fail("--time_frames: there are no held-out views to time; add --holdout or --test_transforms");
  }
  if (!options.screenshot_dir.empty()) plan_screenshots(plan, options, model.home_view());
  return plan;
}

void write_screenshots(Testbed& testbed, const PicturePlan& plan, const Options& options) {
  Progress progress("rendering");
  const RenderOptions& settings = options.careful_render;
  if (are_opaque_png(options)) {
    evaluate(testbed, plan.screenshots, {settings, options.background, progress.listener()});
  }
  const std::vector<View>& views = plan.screenshots.empty() ? plan.held_out : plan.screenshots;
  double done = 0;
  for (const View& view : views) {
    progress.update(done++ / static_cast<double>(views.size()), view.name);
    if (!are_opaque_png(options)) {
      save_picture(view.screenshot, testbed.render(view.camera, settings),
                   options.transparent ? std::nullopt : std::optional(options.background));
    }
    if (!options.screenshot_depth && !options.screenshot_normals) continue;
    const SurfaceMap surface = testbed.render_surface(view.camera, settings);
    if (options.screenshot_depth) save_depth(depth_file(view), surface);
    if (options.screenshot_normals) save_normals(normals_file(view), surface);
  }
}

}  // namespace hashlight
