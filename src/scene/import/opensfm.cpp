// The reconstruction.json of OpenSfM and OpenDroneMap: a list of separate models.
#include <algorithm>
#include "core/fail.h"
#include "core/json_node.h"
#include "math/rotation.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/json_value.h"
#include "scene/import/listed_photos.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// Lengths are shares of the longer side, and count from the middle.
StatedIntrinsics opensfm_intrinsics(const Json& camera) {
  const double width = number_at(camera, "width");
  const double height = number_at(camera, "height");
  const std::string type =
      camera.contains("projection_type") ? text_at(camera, "projection_type") : "perspective";
  if (type == "spherical" || type == "equirectangular") {
    return whole_sphere(LensModel::kPanorama, width, height);
  }
  const bool fisheye = type == "fisheye" || type == "fisheye_opencv";
  if (!fisheye && type != "perspective" && type != "brown" && !type.ends_with("radial")) {
    refuse_lens(type);
  }
  const double side = std::max(width, height);
  const auto term = [&](const char* key) { return find_number(camera, key).value_or(0); };
  const auto focal = [&](const char* key) {
    return StatedFocal{side * number_at(camera, camera.contains(key) ? key : "focal")};
  };
  return with_brown_lens({width, height, focal("focal_x"), focal("focal_y"),
                          width / 2 + term("c_x") * side, height / 2 + term("c_y") * side},
                         {term("k1"), term("k2"), term("k3"), term("k4"), term("p1"), term("p2")},
                         fisheye ? LensModel::kFisheye : LensModel::kOpenCv);
}

FrameDescription opensfm_frame(const Json& model, const Json& shot) {
  const Vec3d turn = vector_of(numbers_at(shot, "rotation", 3));
  const Vec3d axis = length(turn) > 0 ? normalize(turn) : Vec3d{0, 0, 1};
  const Json& camera = value_at(value_at(model, "cameras"), text_at(shot, "camera").c_str());
  return {.intrinsics = opensfm_intrinsics(camera),
          .pose = pose_from_extrinsics(turn_about(axis, length(turn)),
                                       vector_of(numbers_at(shot, "translation", 3)))};
}

const Json& largest_reconstruction(const Json& models) {
  if (models.empty()) fail("it lists no reconstruction; run OpenSfM again");
  return *std::max_element(models.begin(), models.end(), [](const Json& a, const Json& b) {
    return value_at(a, "shots").size() < value_at(b, "shots").size();
  });
}

bool is_opensfm(const InputPath& file) {
  return file.starts_as_list() &&
         (file.mentions("\"projection_type\"") || file.mentions("\"shots\"") ||
          (file.mentions("\"points\"") && file.mentions("\"coordinates\"")));
}

}  // namespace

std::optional<InputPath> find_opensfm(const InputPath& opened) {
  return find_camera_file(opened, {{"", "opensfm"}, {".json"}, is_opensfm});
}

SceneDescription import_opensfm(const fs::path& opened, const InputPath& found) {
  const Json models = read_json(found.path());
  const std::string source = found.path().string();
  const Json& model = *with_source(source, [&] { return &largest_reconstruction(models); });
  const Json& shots = *with_source(source, [&] { return &value_at(model, "shots"); });
  std::vector<std::string> names;
  for (const auto& shot : shots.items()) names.push_back(shot.key());
  const ListedPhotos photos(opened, found.path(), names);
  SceneDescription scene{.folder = photos.folder()};
  if (models.size() > 1) {
    scene.notes.push_back(fmt::format("took the largest of {} separate models", models.size()));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    scene.add(photos[i], [&] { return opensfm_frame(model, value_at(shots, names[i].c_str())); });
  }
  scene.add_points([&] { return points_at(model, "points", "coordinates"); });
  return scene;
}

}  // namespace hashlight
