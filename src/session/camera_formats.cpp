#include "session/camera_formats.h"

#include <algorithm>
#include <numeric>

#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "core/names.h"
#include "core/readers.h"
#include "math/rotation.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

fs::path common_folder(std::span<const PosedPhoto> photos) {
  fs::path folder = fs::path(photos.front().name).parent_path();
  for (const PosedPhoto& photo : photos) {
    while (!photo.name.starts_with((folder / "").string())) folder = folder.parent_path();
  }
  return folder;
}

/// The number that ends each name, such as a time or a video's frame, if these rise. Else 0,
/// 1, 2...
std::vector<double> timestamps_of(std::span<const PosedPhoto> photos) {
  std::vector<double> times;
  for (const PosedPhoto& photo : photos) {
    const std::string stem = fs::path(photo.name).stem();
    const auto time = parse_number(stem.substr(stem.find_last_not_of("0123456789.") + 1));
    if (!time || (!times.empty() && *time <= times.back())) break;
    times.push_back(*time);
  }
  if (times.size() == photos.size()) return times;
  times.resize(photos.size());
  std::iota(times.begin(), times.end(), 0.0);
  return times;
}

}  // namespace

CameraFormat camera_format_of(const fs::path& file) {
  if (is_folder(file) || file.native().ends_with('/')) return CameraFormat::kColmap;
  return extension_of(file) == ".tum" ? CameraFormat::kTum : CameraFormat::kTransforms;
}

std::vector<fs::path> camera_files_at(const fs::path& file, std::span<const Frame> frames) {
  const CameraFormat format = camera_format_of(file);
  try {
    for (const Frame& frame : frames) {
      if (format != CameraFormat::kTransforms) opencv_rotation(frame.camera.pose);
      if (format == CameraFormat::kColmap) colmap_camera_text(frame.camera.intrinsics);
    }
  } catch (const Error& error) {
    fail("{}: {}", file.string(), error.what());
  }
  if (format != CameraFormat::kColmap) return {file};
  if (is_file(file / "cameras.bin")) {
    fail("{}: holds a binary COLMAP model, which would hide the new one; choose another folder",
         file.string());
  }
  std::vector<fs::path> files;
  files.reserve(kColmapTextFiles.size());
  for (const char* name : kColmapTextFiles) files.push_back(file / name);
  return files;
}

void save_colmap_model(const fs::path& folder, std::vector<PosedPhoto> photos,
                       std::span<const Vec3d> points) try {
  const fs::path images = folder / "images";
  fs::create_directories(folder);
  // A link is ours only if the model beside it is.
  if (fs::is_symlink(images) && is_file(folder / kColmapTextFiles[0])) fs::remove(images);
  if (!is_folder(images)) {
    fs::create_directory_symlink(fs::proximate(common_folder(photos), folder), images);
  }
  for (PosedPhoto& photo : photos) {
    const fs::path path = photo.name;
    photo.name = (fs::proximate(path.parent_path(), images) / path.filename()).lexically_normal();
  }
  write_colmap_text(folder, photos, points);
} catch (const fs::filesystem_error& error) {
  fail("{}: cannot make the folder with its link to the photos ({}); choose another",
       folder.string(), error.code().message());
}

void save_tum_trajectory(const fs::path& file, std::vector<PosedPhoto> photos) {
  std::ranges::stable_sort(photos, natural_less, &PosedPhoto::name);
  const std::vector<double> times = timestamps_of(photos);
  std::string text = fmt::format("{}# timestamp tx ty tz qx qy qz qw\n", kWrittenByHashlight);
  for (std::size_t i = 0; i < photos.size(); ++i) {
    const Pose& pose = photos[i].camera.pose;
    const auto [x, y, z, w] = quaternion_parts(opencv_rotation(pose));
    text += fmt::format("{} {} {} {} {} {} {} {}\n", times[i], pose.position.x, pose.position.y,
                        pose.position.z, x, y, z, w);
  }
  write_file_atomically(file, text);
}

}  // namespace hashlight
