#include "hashlight/camera_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "camera/lens_names.h"
#include "core/file.h"
#include "core/folders.h"

namespace hashlight {
namespace {

/// The value of `camera_model` for each `LensModel`; null where a key of instant-ngp's tells it.
constexpr const char* kCameraModels[] = {"OPENCV",          "OPENCV",     "FOV",
                                         "OPENCV_FISHEYE",  "FISHEYE624", nullptr,
                                         "EQUIRECTANGULAR", nullptr,      "ORTHOPHOTO"};

nlohmann::json pose_matrix(const Pose& pose) {
  nlohmann::json rows = write_pose(pose);
  rows.push_back({0, 0, 0, 1});
  return rows;
}

nlohmann::json frame_keys(const Camera& camera) {
  const Intrinsics& in = camera.intrinsics;
  nlohmann::json keys{{"w", in.width}, {"h", in.height}, {"fl_x", in.fx},
                      {"fl_y", in.fy}, {"cx", in.cx},    {"cy", in.cy}};
  if (const char* model = kCameraModels[static_cast<int>(in.lens.model)]) {
    keys["camera_model"] = model;
  }
  if (in.lens.model == LensModel::kEqualArea) keys["equirectangular"] = true;
  int power = 0;
  for (const auto& [name, member] : coefficients_of(in.lens.model)) {
    if (in.lens.model == LensModel::kFTheta) {  // The file's polynomial takes pixels.
      keys[fmt::format("ftheta_p{}", power)] = in.lens.*member / std::pow(in.fx, power);
      ++power;
    } else if (in.lens.*member != 0) {
      keys[std::string(name)] = in.lens.*member;
    }
  }
  keys["transform_matrix"] = pose_matrix(camera.pose);
  if (camera.motion) {
    const auto [start, across, down, open] = camera.motion->shutter;
    keys["transform_matrix_end"] = pose_matrix(camera.motion->end);
    keys["rolling_shutter"] = {start, across, down, open};
  }
  return keys;
}

}  // namespace

void save_cameras(const std::filesystem::path& file, const Scene& scene, const Renderable& model) {
  namespace fs = std::filesystem;
  const fs::path photos =
      scene.photo_folder.empty() ? folder_of(fs::absolute(scene.source)) : scene.photo_folder;
  const fs::path to_photos = fs::proximate(photos, fs::absolute(file).parent_path());
  const auto is_training = [](const Frame& frame) { return frame.split == Split::kTrain; };
  constexpr const char* kSplitLists[] = {"train_filenames", "val_filenames", "test_filenames"};
  const bool has_splits = !std::ranges::all_of(scene.frames, is_training);

  nlohmann::json root;
  for (const Frame& frame : scene.frames) {
    const std::string path = (to_photos / frame.image).lexically_normal().generic_string();
    nlohmann::json keys = frame_keys(model.refined(frame.camera));
    keys["file_path"] = path;
    root["frames"].push_back(std::move(keys));
    if (has_splits) root[kSplitLists[static_cast<int>(frame.split)]].push_back(path);
  }
  const std::string text =
      root.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  write_file_atomically(file, text);
}

}  // namespace hashlight
