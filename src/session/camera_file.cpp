#include "hashlight/camera_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "camera/lens_names.h"
#include "core/file.h"
#include "core/folders.h"
#include "scene/checks.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// The value of `camera_model` for each `LensModel`; null where a key of instant-ngp's tells it.
constexpr const char* kCameraModels[] = {"OPENCV",          "OPENCV",     "FOV",
                                         "OPENCV_FISHEYE",  "FISHEYE624", nullptr,
                                         "EQUIRECTANGULAR", nullptr,      "ORTHOPHOTO"};

/// Only Mitsuba's cameras give a model the dataset's own axes.
bool keeps_axes(const Framing& framing) { return framing.rotation.x == Vec3d{1, 0, 0}; }

nlohmann::json pose_matrix(Pose pose, const Framing& framing) {
  Mat3d& axes = pose.rotation;
  if (keeps_axes(framing)) axes = {-axes.x, axes.y, -axes.z};
  nlohmann::json rows = write_pose(pose);
  rows.push_back({0, 0, 0, 1});
  return rows;
}

/// The camera as it is for the photo's file, whatever size that was loaded at.
nlohmann::json camera_keys(const Camera& camera, const FrameOrigin& origin,
                           const Framing& framing) {
  const Intrinsics& in = camera.intrinsics;
  const double factor = origin.downscale;
  nlohmann::json keys{{"w", origin.width > 0 ? origin.width : in.width},
                      {"h", origin.height > 0 ? origin.height : in.height},
                      {"fl_x", in.fx * factor},
                      {"fl_y", in.fy * factor},
                      {"cx", in.cx * factor},
                      {"cy", in.cy * factor}};
  if (origin.image_circle) keys["fisheye_crop_radius"] = *origin.image_circle * origin.width;
  if (const char* model = kCameraModels[static_cast<int>(in.lens.model)]) {
    keys["camera_model"] = model;
  }
  // Under the name OPENCV, a k4 without k5 and k6 is nerfstudio's, which multiplies r⁸.
  if (in.lens.model == LensModel::kOpenCv && in.lens.k4 != 0 && in.lens.k5 == 0 &&
      in.lens.k6 == 0) {
    keys["camera_model"] = "FULL_OPENCV";
  }
  if (in.lens.model == LensModel::kEqualArea) keys["equirectangular"] = true;
  int power = 0;
  for (const auto& [name, member] : coefficients_of(in.lens.model)) {
    if (in.lens.model == LensModel::kFTheta) {  // The file's polynomial takes pixels.
      keys[fmt::format("ftheta_p{}", power)] = in.lens.*member / std::pow(in.fx * factor, power);
      ++power;
    } else if (in.lens.*member != 0) {
      keys[std::string(name)] = in.lens.*member;
    }
  }
  keys["transform_matrix"] = pose_matrix(camera.pose, framing);
  if (camera.motion) {
    const auto [start, across, down, open] = camera.motion->shutter;
    keys["transform_matrix_end"] = pose_matrix(camera.motion->end, framing);
    keys["rolling_shutter"] = {start, across, down, open};
  }
  return keys;
}

/// Where the scene lies in the model, and what else shapes training.
nlohmann::json scene_keys(const Scene& scene) {
  const Framing& framing = scene.framing;
  nlohmann::json keys{{"aabb_scale", framing.extent},
                      {"scale", framing.scale},
                      {"offset", write_vector(framing.offset)},
                      {"up", write_vector(framing.up)}};
  if (keeps_axes(framing)) keys["from_mitsuba"] = true;
  if (scene.subject_distance > 0) keys["subject_distance"] = scene.subject_distance;
  if (const auto& crop = scene.crop) {
    keys["render_aabb"] = {write_vector(framing.to_model(crop->center - crop->size / 2)),
                           write_vector(framing.to_model(crop->center + crop->size / 2))};
  }
  for (const Vec3d point : scene.points) {
    for (const double value : write_vector(point)) keys["sparse_points"].push_back(value);
  }
  return keys;
}

/// The format states these once, for all frames.
void add_loading_keys(const FrameOrigin& origin, nlohmann::json& root) {
  const Retouching& retouching = origin.retouching;
  if (retouching.white_is_empty) root["white_transparent"] = true;
  if (retouching.black_is_empty) root["black_transparent"] = true;
  if (retouching.straight_exr) root["fix_premult"] = true;
  if (retouching.sharpen > 0) root["sharpen"] = retouching.sharpen;
  if (origin.depth_unit) root.emplace("integer_depth_scale", *origin.depth_unit);
}

}  // namespace

void save_cameras(const std::filesystem::path& file, const Scene& scene, const Renderable& model) {
  check_scene(scene);
  const fs::path photos =
      scene.photo_folder.empty() ? folder_of(fs::absolute(scene.source)) : scene.photo_folder;
  const fs::path folder = fs::absolute(file).parent_path();
  const fs::path to_photos = fs::proximate(photos, folder);
  const auto is_training = [](const Frame& frame) { return frame.split == Split::kTrain; };
  constexpr const char* kSplitLists[] = {"train_filenames", "val_filenames", "test_filenames"};
  const bool has_splits = !std::ranges::all_of(scene.frames, is_training);

  nlohmann::json root = scene_keys(scene);
  for (const Frame& frame : scene.frames) {
    const std::string path = (to_photos / frame.image).lexically_normal().generic_string();
    nlohmann::json keys = camera_keys(model.refined(frame.camera), frame.origin, scene.framing);
    keys["file_path"] = path;
    const auto list = [&](const char* key, const fs::path& companion) {
      if (!companion.empty()) keys[key] = fs::proximate(companion, folder).generic_string();
    };
    list("mask_path", frame.origin.mask);
    list("depth_file_path", frame.origin.depth);
    add_loading_keys(frame.origin, root);
    root["frames"].push_back(std::move(keys));
    if (has_splits) root[kSplitLists[static_cast<int>(frame.split)]].push_back(path);
  }
  root["generator"] = "Hashlight";  // A later run may replace only such a camera file.
  const std::string text =
      root.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  write_file_atomically(file, text);
}

}  // namespace hashlight
