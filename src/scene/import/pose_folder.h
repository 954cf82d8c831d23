// What NSVF and ScanNet share: a text file for each pose, in pose/.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/folders.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"

namespace hashlight {

/// The file at `intrinsics` in a folder that also has pose/, if either of them was opened.
inline std::optional<InputPath> find_beside_poses(const InputPath& opened,
                                                  const std::filesystem::path& intrinsics) {
  std::filesystem::path folder = opened.path();
  if (opened.path().filename() == intrinsics.filename()) {
    folder = std::filesystem::absolute(folder).lexically_normal().parent_path();
    if (intrinsics.has_parent_path()) folder = folder.parent_path();
  }
  if (!is_file(folder / intrinsics) || !is_folder(folder / "pose")) return std::nullopt;
  return InputPath(folder / intrinsics);
}

/// A 4×4 matrix from the camera to the world, in OpenCV's axes.
inline Pose read_pose_file(const std::filesystem::path& file) {
  const std::vector<double> m = numbers_in(read_camera_text(file, 1), file.filename().string(), 16);
  if (!std::ranges::all_of(m, [](double value) { return std::isfinite(value); })) {
    fail("tracking was lost, so it has no pose; remove the frame");
  }
  return pose_from_opencv(matrix_of_rows(m, 4), translation_of_rows(m));
}

/// A matrix of 3×3 or 4×4, or uneven lines of which the first is "f cx cy 0".
inline StatedIntrinsics read_intrinsics_file(const std::filesystem::path& file) {
  const std::vector<double> k = numbers_in(read_camera_text(file, 1), file.string());
  if (k.size() >= 3 && std::abs(k[1]) > std::abs(k[0]) / 100) {
    return {.focal_x = StatedFocal{k[0]}, .cx = k[1], .cy = k[2]};
  }
  if (k.size() != 9 && k.size() != 16) {
    fail("{}: it is no camera matrix; write 3 rows of 3 numbers", file.string());
  }
  const Mat3d m = matrix_of_rows(k, k.size() == 9 ? 3 : 4);
  return {.focal_x = StatedFocal{m.x.x}, .focal_y = StatedFocal{m.y.y}, .cx = m.z.x, .cy = m.z.y};
}

}  // namespace hashlight
