// ScanNet, as its exporter leaves it.
#include "core/fail.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/pose_folder.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// The exporter can resize the photos, but leaves the matrix as it was for the sensor. The
/// principal point tells which sensor that was.
StatedIntrinsics with_sensor_size(StatedIntrinsics stated) {
  for (const auto& [width, height] : {std::pair{1296.0, 968.0}, std::pair{640.0, 480.0}}) {
    if (std::hypot(*stated.cx - width / 2, *stated.cy - height / 2) < width / 50) {
      stated.width = width;
      stated.height = height;
    }
  }
  return stated;
}

}  // namespace

std::optional<InputPath> find_scannet(const InputPath& opened) {
  return find_beside_poses(opened, "intrinsic/intrinsic_color.txt");
}

SceneDescription import_scannet(const fs::path& /*opened*/, const InputPath& found) {
  SceneDescription scene{.folder = found.path().parent_path().parent_path()};
  const StatedIntrinsics stated = with_sensor_size(read_intrinsics_file(found.path()));
  const std::vector<std::string> poses = files_ending_in(scene.folder / "pose", ".txt");
  check_frame_count(scene.folder, poses.size());
  const bool has_depth = is_folder(scene.folder / "depth");
  for (const std::string& pose : poses) {
    const std::string number = fs::path(pose).stem().string();
    scene.sources.push_back(scene.folder / "pose" / pose);
    scene.add("color/" + number + ".jpg", [&] {
      return FrameDescription{.intrinsics = stated,
                              .pose = read_pose_file(scene.sources.back()),
                              .depth = has_depth ? "depth/" + number + ".png" : "",
                              .depth_unit = 1e-3};
    });
  }
  return scene;
}

}  // namespace hashlight
