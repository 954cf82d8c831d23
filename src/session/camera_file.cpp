#include "hashlight/camera_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "camera/lens_names.h"
#include "core/file.h"
#include "core/folders.h"
#include "scene/checks.h"
#include "session/camera_formats.h"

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
Camera at_file_size(Camera camera, const FrameOrigin& origin) {
  Intrinsics& in = camera.intrinsics;
  for (float* length : {&in.fx, &in.fy, &in.cx, &in.cy}) {
    *length *= static_cast<float>(origin.downscale);
  }
  if (origin.width > 0) in.width = origin.width;
  if (origin.height > 0) in.height = origin.height;
  return camera;
}

nlohmann::json camera_keys(const Camera& camera, const FrameOrigin& origin,
                           const Framing& framing) {
  const Intrinsics& in = camera.intrinsics;
  nlohmann::json keys{{"w", in.width}, {"h", in.height}, {"fl_x", in.fx},
                      {"fl_y", in.fy}, {"cx", in.cx},    {"cy", in.cy}};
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
      keys[fmt::format("ftheta_p{}", power)] = in.lens.*member / std::pow(in.fx, power);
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

fs::path photo_folder_of(const Scene& scene) {
  return scene.photo_folder.empty() ? folder_of(fs::absolute(scene.source)) : scene.photo_folder;
}

void save_transforms(const fs::path& file, const Scene& scene, std::span<const PosedPhoto> photos) {
  const fs::path folder = fs::absolute(file).parent_path();
  const fs::path to_photos = fs::proximate(photo_folder_of(scene), folder);
  const auto is_training = [](const Frame& frame) { return frame.split == Split::kTrain; };
  constexpr const char* kSplitLists[] = {"train_filenames", "val_filenames", "test_filenames"};
  const bool has_splits = !std::ranges::all_of(scene.frames, is_training);

  nlohmann::json root = scene_keys(scene);
  for (std::size_t i = 0; i < photos.size(); ++i) {
    const Frame& frame = scene.frames[i];
    const std::string path = (to_photos / frame.image).lexically_normal().generic_string();
    nlohmann::json keys = camera_keys(photos[i].camera, frame.origin, scene.framing);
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

}  // namespace

void save_cameras(const std::filesystem::path& file, const Scene& scene, const Renderable& model) {
  check_scene(scene);
  const fs::path folder = fs::weakly_canonical(fs::absolute(photo_folder_of(scene)));
  std::vector<PosedPhoto> photos;
  for (const Frame& frame : scene.frames) {
    photos.push_back({(folder / frame.image).lexically_normal(),
                      at_file_size(model.refined(frame.camera), frame.origin)});
  }
  switch (camera_format_of(file)) {
    case CameraFormat::kTransforms:
      return save_transforms(file, scene, photos);
    case CameraFormat::kColmap:
      return save_colmap_model(file, std::move(photos), scene.points);
    case CameraFormat::kTum:
      return save_tum_trajectory(file, std::move(photos));
  }
}

}  // namespace hashlight
