// The data sets of Neural Sparse Voxel Fields. Poses and photos pair up in sorted order.
#include <algorithm>
#include "core/fail.h"
#include "core/names.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/pose_folder.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Names start with 0_, 1_ and 2_ for training, validation and test. Without 2_, 1_ is the test.
Split nsvf_split(const std::string& name, bool has_third) {
  if (name.starts_with("1_")) return has_third ? Split::kVal : Split::kTest;
  return name.starts_with("2_") ? Split::kTest : Split::kTrain;
}

}  // namespace

std::optional<InputPath> find_nsvf(const InputPath& opened) {
  return find_beside_poses(opened, "intrinsics.txt");
}

SceneDescription import_nsvf(const fs::path& /*opened*/, const InputPath& found) {
  SceneDescription scene{.folder = found.path().parent_path()};
  const StatedIntrinsics stated = read_intrinsics_file(found.path());
  const std::vector<std::string> poses = files_ending_in(scene.folder / "pose", ".txt");
  check_frame_count(scene.folder, poses.size());
  std::vector<std::string> photos = photos_in(scene.folder / "rgb");
  std::ranges::sort(photos, natural_less);
  if (photos.size() != poses.size()) {
    fail("{}: pose/ has {} files, but rgb/ has {}; keep exactly the posed photos there",
         scene.folder.string(), poses.size(), photos.size());
  }
  const auto has = [&](const char* start) {
    return std::ranges::any_of(photos, [&](const auto& name) { return name.starts_with(start); });
  };
  const bool has_splits = has("0_");
  const bool has_third = has("2_");
  for (std::size_t i = 0; i < poses.size(); ++i) {
    scene.sources.push_back(scene.folder / "pose" / poses[i]);
    scene.add("rgb/" + photos[i], [&] {
      return FrameDescription{
          .split = has_splits ? nsvf_split(photos[i], has_third) : Split::kTrain,
          .intrinsics = stated,
          .pose = read_pose_file(scene.sources.back())};
    });
  }
  return scene;
}

}  // namespace hashlight
