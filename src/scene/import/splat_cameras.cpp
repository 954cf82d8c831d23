// The cameras.json that Gaussian splatting's trainers write beside a model.
#include "core/fail.h"
#include "core/json_node.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/json_value.h"
#include "scene/import/listed_photos.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

FrameDescription splat_frame(const Json& camera) {
  return {
      .intrinsics = {number_at(camera, "width"), number_at(camera, "height"),
                     StatedFocal{number_at(camera, "fx")}, StatedFocal{number_at(camera, "fy")}},
      .pose = pose_from_opencv(matrix_of_rows(numbers_at(camera, "rotation", 9)),
                               vector_of(numbers_at(camera, "position", 3)))};
}

bool is_splat_cameras(const InputPath& file) {
  return file.starts_as_list() && file.mentions("\"img_name\"");
}

}  // namespace

std::optional<InputPath> find_splat_cameras(const InputPath& opened) {
  return find_camera_file(opened, {{""}, {".json"}, is_splat_cameras});
}

SceneDescription import_splat_cameras(const fs::path& opened, const InputPath& found) {
  const Json cameras = read_json(found.path());
  std::vector<std::string> names;
  with_source(found.path().string(), [&] {
    for (const Json& camera : cameras) names.push_back(text_at(camera, "img_name"));
  });
  const ListedPhotos photos(opened, found.path(), names);
  SceneDescription scene{.folder = photos.folder()};
  for (std::size_t i = 0; i < names.size(); ++i) {
    scene.add(photos[i], [&] { return splat_frame(cameras[i]); });
  }
  return scene;
}

}  // namespace hashlight
