#include "cli/views.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "cli/opening.h"
#include "core/fail.h"
#include "core/file.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

View view_of(const Frame& frame) { return {frame.image, frame.camera, &frame.photo, {}}; }

std::vector<View> all_views(const Scene& scene) {
  std::vector<View> views;
  for (const Frame& frame : scene.frames) views.push_back(view_of(frame));
  return views;
}

std::vector<View> held_out_views(const Scene& scene) {
  std::vector<View> views;
  for (const Frame* frame : held_out_frames(scene)) views.push_back(view_of(*frame));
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

void add_photo_paths(const Scene& scene, std::set<fs::path>& photos) {
  const fs::path folder =
      fs::is_directory(scene.source) ? scene.source : scene.source.parent_path();
  std::error_code missing;
  for (const Frame& frame : scene.frames)
    photos.insert(fs::canonical(folder / frame.image, missing));
}

/// Names each screenshot after its photo. Photos in different folders may share a stem.
void name_screenshots(std::span<View> views, const fs::path& folder,
                      const std::set<fs::path>& photos) {
  std::set<fs::path> taken;
  for (View& view : views) {
    const std::string stem = fs::path(view.name).stem().string();
    view.screenshot = folder / (stem + ".png");
    for (int number = 2; !taken.insert(view.screenshot).second; ++number) {
      view.screenshot = folder / fmt::format("{}-{}.png", stem, number);
    }
    check_writable(view.screenshot);
    if (photos.contains(fs::weakly_canonical(view.screenshot))) {
      fail("{}: a screenshot would replace this photo; choose another --screenshot_dir",
           view.screenshot.string());
    }
  }
}

const Scene& open_camera_file(ViewPlan& plan, const fs::path& file, const Options& options,
                              bool photos_optional) {
  SceneOptions scene_options;
  scene_options.downscale = options.scene.downscale;
  scene_options.photos_optional = photos_optional;
  return *plan.camera_files.emplace_back(read_scene(file, scene_options));
}

void plan_screenshots(ViewPlan& plan, const Options& options, const Scene* scene,
                      const Camera& home) {
  if (!options.screenshot_transforms.empty()) {
    const Scene& cameras = open_camera_file(plan, options.screenshot_transforms, options, true);
    plan.screenshots = chosen_views(cameras, options.screenshot_frames);
  } else if (plan.held_out.empty()) {
    plan.screenshots = {View{"home", home, nullptr, {}}};
  } else if (options.width || options.height) {
    plan.screenshots = plan.held_out;
  }
  for (View& view : plan.screenshots) {
    view.camera = sized(view.camera, options);
    view.photo = nullptr;
  }

  std::set<fs::path> photos;
  if (scene != nullptr) add_photo_paths(*scene, photos);
  for (const auto& cameras : plan.camera_files) add_photo_paths(*cameras, photos);
  name_screenshots(plan.screenshots.empty() ? plan.held_out : plan.screenshots,
                   options.screenshot_dir, photos);
}

}  // namespace

ViewPlan plan_views(const Options& options, const Scene* scene, const Camera& home) {
  ViewPlan plan;
  if (!options.test_transforms.empty()) {
    // Where there are splits, scoring all frames would count training photos as held out.
    const Scene& cameras = open_camera_file(plan, options.test_transforms, options, false);
    plan.held_out = held_out_views(cameras);
    if (plan.held_out.empty()) plan.held_out = all_views(cameras);
  } else if (scene != nullptr) {
    plan.held_out = held_out_views(*scene);
  }
  if (options.time_frames && plan.held_out.empty()) {
    fail("--time_frames: there are no held-out views to time; add --holdout or --test_transforms");
  }
  if (!options.screenshot_dir.empty()) plan_screenshots(plan, options, scene, home);
  return plan;
}

}  // namespace hashlight
