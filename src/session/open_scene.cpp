#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>

#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "core/names.h"
#include "hashlight/capture.h"
#include "image/retouch.h"
#include "reconstruct/reconstruct.h"
#include "scene/frame_files.h"
#include "scene/import/importers.h"
#include "session/locate_capture.h"
#include "session/naming_errors.h"
#include "train/check/capture_check.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

std::string shots_as_text(std::span<const Shot> shots) {
  std::ostringstream text;
  for (const Shot& shot : shots) {
    text << std::quoted(shot.name) << ' ' << std::quoted(shot.file) << ' '
         << std::quoted(shot.problem) << ' ' << shot.width << ' ' << shot.height << ' '
         << shot.states_focal_length << '\n';
  }
  return text.str();
}

std::vector<Shot> shots_from_text(const std::string& lines) {
  std::istringstream text(lines);
  std::vector<Shot> shots;
  for (Shot shot; text >> std::quoted(shot.name) >> std::quoted(shot.file) >>
                  std::quoted(shot.problem) >> shot.width >> shot.height >>
                  shot.states_focal_length;) {
    shots.push_back(shot);
  }
  return shots;
}

std::vector<Shot> take_shots(const Footage& footage, const ColmapWorkspace& workspace,
                             int video_frames, const OnProgress& progress) {
  workspace.once("shots", [&] {
    const fs::path folder = workspace.folder() / "images";
    fs::remove_all(folder);
    fs::create_directories(folder);
    workspace.write("shots.txt", shots_as_text(footage.photos.empty()
                                                   ? shots_from_video(footage.path, video_frames,
                                                                      folder, progress)
                                                   : shots_from_photos(footage, folder, progress)));
  });
  return shots_from_text(workspace.read("shots.txt"));
}

/// Puts links to the masks of plain photos where the workspace's scene finds them.
void link_masks(const Footage& footage, std::span<const Shot> shots, const fs::path& folder) {
  SceneDescription photos{.folder = fs::absolute(footage.path)};
  for (const Shot& shot : shots) photos.frames.push_back({.image = shot.name});
  const std::vector<FrameFiles> files = find_frame_files(photos);
  fs::remove_all(folder);
  for (std::size_t i = 0; i < shots.size(); ++i) {
    if (files[i].mask.empty() || shots[i].file.empty()) continue;
    fs::create_directories(folder);
    fs::create_symlink(photos.folder / files[i].mask, folder / (shots[i].file + ".png"));
  }
}

std::vector<Shot> usable_shots(std::span<const Shot> shots) {
  std::vector<Shot> usable;
  std::ranges::copy_if(shots, std::back_inserter(usable),
                       [](const Shot& shot) { return shot.problem.empty(); });
  if (usable.size() >= kFewestPhotos) return usable;
  const auto bad = std::ranges::find(shots, "", &Shot::file);
  fail("only {} of its pictures can be read; {}", usable.size(),
       bad == shots.end() ? "copy it again" : tidy_path(bad->name) + ": " + bad->problem);
}

/// Gives the frames of the workspace's scene the names that the user knows, and accounts for the
/// shots that are not among them.
void restore_names(Scene& scene, std::span<const Shot> shots, const ColmapWorkspace& workspace) {
  std::map<std::string, const Shot*> unplaced;
  for (const Shot& shot : shots) {
    if (shot.problem.empty()) unplaced["images/" + shot.file] = &shot;
  }
  const std::size_t usable = unplaced.size();
  const auto rename = [&](std::string& image) {
    if (const auto entry = unplaced.extract(image)) image = tidy_path(entry.mapped()->name);
  };
  for (Frame& frame : scene.frames) rename(frame.image);
  for (SkippedFrame& frame : scene.skipped) rename(frame.image);
  for (const Shot& shot : shots) {
    if (!shot.problem.empty()) scene.skipped.push_back({tidy_path(shot.name), shot.problem});
    if (unplaced.contains("images/" + shot.file)) {
      scene.skipped.push_back({tidy_path(shot.name), "COLMAP could not place it"});
    }
  }
  scene.notes.insert(scene.notes.begin(),
                     fmt::format("COLMAP placed {} of {} pictures; the result is kept in {}",
                                 usable - unplaced.size(), usable, workspace.folder().string()));
}

Scene scene_from_footage(const Footage& footage, const SceneOptions& options,
                         const CaptureOptions& capture) {
  std::optional<ColmapWorkspace> workspace;
  std::vector<Shot> shots;
  Placement placement;
  naming_errors(footage.path, options.progress, [&](const OnProgress& progress) {
    workspace.emplace(footage, capture, progress);
    shots = take_shots(footage, *workspace, capture.video_frames, progress);
    if (!footage.photos.empty()) link_masks(footage, shots, workspace->folder() / "masks");
    placement = reconstruct(*workspace, usable_shots(shots), capture, progress);
  });
  Scene scene = load_scene(workspace->folder(), options);
  scene.source = footage.path;
  scene.photo_folder = footage.photos.empty() ? workspace->folder() / "images" : "";
  if (placement.is_level) scene.framing.up = {0, 0, 1};
  if (!placement.note.empty()) scene.notes.push_back(placement.note);
  restore_names(scene, shots, *workspace);
  return scene;
}

void sharpen_training_photos(Scene& scene, float amount, const OnProgress& progress) {
  for (std::size_t i = 0; i < scene.frames.size(); ++i) {
    if (progress) progress("sharpening", 1.0 * i / scene.frames.size());
    if (scene.frames[i].split == Split::kTrain) retouch(scene.frames[i].photo, {.sharpen = amount});
  }
}

Scene open_located(const CameraSearch& cameras, const SceneOptions& options,
                   const CaptureOptions& capture, std::vector<std::string> passed_over = {}) {
  const fs::path& path = cameras.opened().path();
  const bool is_camera_file = cameras.found_any() || cameras.opened().outline().is_object;
  const auto footage = is_camera_file ? std::nullopt : find_footage(path);
  const std::string unread = is_camera_file ? "" : describe_unread_cameras(path);
  if (!unread.empty() && !footage) throw Error(unread);
  if (!is_camera_file && !footage && is_file(path) && extension_of(path) != ".json") {
    read_file(path, 0);  // This says why, if it cannot be read.
    fail("{}: the video is damaged, or this is no video or camera file at all; copy it again",
         path.string());
  }
  if (!unread.empty()) passed_over.push_back(unread);
  // The search for cameras is long and may fail, so these are also said before it.
  if (capture.on_note) std::ranges::for_each(passed_over, capture.on_note);
  SceneOptions loading = options;
  if (footage) loading.poses = {};  // Only a camera file can be in another convention.
  Scene scene =
      footage ? scene_from_footage(*footage, loading, capture) : load_found_scene(cameras, loading);
  if (capture.check) {
    std::ranges::move(capture_warnings(scene, loading), std::back_inserter(scene.warnings));
  }
  scene.warnings.insert(scene.warnings.end(), passed_over.begin(), passed_over.end());
  if (capture.sharpen != 0) sharpen_training_photos(scene, capture.sharpen, options.progress);
  return scene;
}

}  // namespace

Scene open_scene(const fs::path& path, const SceneOptions& options, const CaptureOptions& capture) {
  if (const CameraSearch cameras(path); cameras.found_any()) {
    return open_located(cameras, options, capture);
  }
  const LocatedCapture located = locate_capture(path, capture, options.progress);
  Scene scene = open_located(CameraSearch(located.path), options, capture, located.passed_over);
  scene.notes.insert(scene.notes.begin(), located.notes.begin(), located.notes.end());
  if (!located.packed.empty()) {
    if (scene.photo_folder.empty()) scene.photo_folder = folder_of(scene.source);
    scene.source = located.packed;
  }
  return scene;
}

}  // namespace hashlight
