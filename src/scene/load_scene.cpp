#include <algorithm>
#include <new>
#include <set>
#include <utility>

#include "camera/checks.h"
#include "core/fail.h"
#include "core/folders.h"
#include "core/names.h"
#include "hashlight/make_scene.h"
#include "scene/backdrop.h"
#include "scene/checks.h"
#include "scene/depth.h"
#include "scene/framing.h"
#include "scene/import/importers.h"
#include "scene/load_frames.h"
#include "scene/masks.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

void sort_frames(std::vector<Frame>& frames) {
  std::ranges::stable_sort(frames, [](const Frame& a, const Frame& b) {
    return a.split != b.split ? a.split < b.split : natural_less(a.image, b.image);
  });
}

/// The frames must be sorted.
std::span<Frame> frames_of(Scene& scene, Split split) {
  return {std::ranges::lower_bound(scene.frames, split, {}, &Frame::split),
          std::ranges::upper_bound(scene.frames, split, {}, &Frame::split)};
}

void hold_out(Scene& scene, int interval) {
  if (const std::size_t count = frames_of(scene, Split::kTest).size(); count > 0) {
    scene.notes.push_back(
        fmt::format("--holdout is not applied: the scene has {} test frames of its own", count));
    return;
  }
  const std::span<Frame> training = frames_of(scene, Split::kTrain);
  if (interval == 1 || training.size() == 1) {
    fail("{}: --holdout {} leaves no frame to train on; raise or drop it", scene.source.string(),
         interval);
  }
  for (std::size_t i = 0; i < training.size(); i += interval) training[i].split = Split::kTest;
  sort_frames(scene.frames);
}

void note_test_photos_in_training(Scene& scene) {
  std::set<std::string_view> trained;
  for (const Frame& frame : frames_of(scene, Split::kTrain)) trained.insert(frame.image);
  const auto count = std::ranges::count_if(frames_of(scene, Split::kTest), [&](const Frame& frame) {
    return trained.contains(frame.image);
  });
  if (count > 0) {
    scene.notes.push_back(
        fmt::format("{} test photos are also trained on, which flatters their scores", count));
  }
}

/// The first `unposed` of the skipped frames had no camera, which does not explain the others.
[[noreturn]] void fail_for_lack_of_frames(const Scene& scene, std::size_t unposed) {
  if (scene.skipped.empty()) {
    fail("{}: no frame is left for training; check the split lists", scene.source.string());
  }
  const SkippedFrame& example = scene.skipped[unposed < scene.skipped.size() ? unposed : 0];
  fail("{}: no usable training frame; {} skipped, such as {}: {}", scene.source.string(),
       scene.skipped.size(), example.image, example.reason);
}

/// BlenderNeRF's test file lists views to render. That none has a photo is no fault of each. Those
/// that state no size take the training photos'.
void keep_views_without_photos(const SceneDescription& description, SceneOptions options,
                               Scene& scene) {
  const FrameOrigin& usual = scene.frames.front().origin;
  SceneDescription views{.folder = description.folder};
  std::set<std::string> names;
  for (const FrameDescription& frame : description.frames) {
    if (frame.split != Split::kTest) continue;
    names.insert(frame.image);
    StatedIntrinsics& stated = views.frames.emplace_back(frame).intrinsics;
    stated.width = stated.width.value_or(usual.width);
    stated.height = stated.height.value_or(usual.height);
  }
  const auto lacks_photo = [&](const SkippedFrame& frame) {
    return names.contains(frame.image) && frame.reason.starts_with("missing");
  };
  const std::size_t count = std::ranges::count_if(scene.skipped, lacks_photo);
  if (count < 2 || count != names.size()) return;
  std::erase_if(scene.skipped, lacks_photo);

  options.photos_optional = true;
  Scene loaded;
  load_frames(views, options, loaded);
  scene.views_to_render = std::move(loaded.frames);
  scene.notes.push_back(fmt::format(
      "none of the {} test views has a photo, so they are not scored; --screenshot_dir renders "
      "them unless photos are held out",
      count));
}

/// The frames in their final order and splits, not yet framed.
Scene gather_frames(const fs::path& path, const SceneDescription& description,
                    const SceneOptions& options) {
  Scene scene{.source = path,
              .skipped = description.skipped,
              .notes = description.notes,
              .warnings = description.warnings};
  try {
    load_frames(description, options, scene);
  } catch (const std::bad_alloc&) {
    fail("{}: the photos do not fit in memory; close other programs or use fewer photos",
         path.string());
  }
  sort_frames(scene.frames);
  if (frames_of(scene, Split::kTrain).empty()) {
    fail_for_lack_of_frames(scene, description.skipped.size());
  }
  keep_views_without_photos(description, options, scene);
  if (options.holdout > 0) hold_out(scene, options.holdout);
  return scene;
}

/// Only the training frames may tell what masks mean, and which those are is known only once the
/// photos have been read. So an object's photos are read twice.
Scene gather_masked_frames(const fs::path& path, const SceneDescription& description,
                           SceneOptions options) {
  if (options.masks == MaskMeaning::kAuto && description.masks_are_silhouettes) {
    options.masks = MaskMeaning::kObject;
  }
  Scene scene = gather_frames(path, description, options);
  if (options.masks == MaskMeaning::kAuto &&
      masks_outline_object(frames_of(scene, Split::kTrain))) {
    options.masks = MaskMeaning::kObject;
    scene = {};
    scene = gather_frames(path, description, options);
  }
  settle_masks(options.masks, scene);
  return scene;
}

}  // namespace

Scene load_scene(const fs::path& path, const SceneOptions& options) {
  return load_found_scene(CameraSearch(path), options);
}

Scene make_scene(const std::string& name, std::vector<Frame> frames, std::vector<Vec3d> points,
                 int holdout) {
  Scene scene{.source = name.empty() ? "scene" : name, .frames = std::move(frames)};
  check_scene(scene);
  if (std::ranges::any_of(scene.frames, [](const Frame& one) { return one.photo.bytes.empty(); })) {
    fail("{}: a frame has no photo; give each one", scene.source.string());
  }
  for (const Frame& frame : scene.frames) {
    if (frame.depth.depths.empty()) continue;
    with_source(fmt::format("the depth map of {}", frame.image),
                [&] { check_depth_covers(frame.depth, frame.photo); });
  }
  if (!std::ranges::all_of(points, is_usable_point)) {
    fail("{}: a point is out of range; leave it out", scene.source.string());
  }
  sort_frames(scene.frames);
  if (frames_of(scene, Split::kTrain).empty()) {
    fail("{}: has no frame to train on; give it at least one", scene.source.string());
  }
  if (holdout > 0) hold_out(scene, holdout);
  scene.points = std::move(points);
  frame_scene({}, scene);
  return scene;
}

Scene load_found_scene(const CameraSearch& cameras, const SceneOptions& options) {
  const fs::path& path = cameras.opened().path();
  if (options.downscale < 1 || options.holdout < 0) {
    fail("{}: cannot load it with downscale {} and holdout {}; use at least 1 and 0", path.string(),
         options.downscale, options.holdout);
  }
  if (!(options.depth_scale > 0)) {
    fail("{}: cannot scale its depth by {}; use a positive factor", path.string(),
         options.depth_scale);
  }
  SceneDescription description = cameras.describe_scene();
  check_frame_count(path, description.frames.size());
  Scene scene = gather_masked_frames(path, description, options);
  scene.points = std::move(description.points);
  scene.crop = description.crop;
  scene.keeps_orientation = description.keeps_orientation;
  if (description.folder != folder_of(path)) {
    scene.photo_folder = fs::absolute(description.folder / ".").lexically_normal();
  }
  std::ranges::stable_sort(scene.skipped, natural_less, &SkippedFrame::image);

  note_test_photos_in_training(scene);
  if (has_black_backdrop(scene)) {
    scene.notes.emplace_back("the backdrop is plain black, so the model may leave it empty");
  }
  frame_scene(description.framing, scene);
  return scene;
}

}  // namespace hashlight
