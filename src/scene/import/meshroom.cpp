// Meshroom's cameras.sfm, which is JSON with its numbers in quotes.
#include <map>
#include "core/fail.h"
#include "core/folders.h"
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
using JsonById = std::map<std::string, const Json*>;

JsonById items_by_id(const Json& list, const char* key) {
  JsonById items;
  for (const Json& item : list) items[text_at(item, key)] = &item;
  return items;
}

StatedIntrinsics with_meshroom_lens(const StatedIntrinsics& stated, const Json& camera) {
  const std::string type = text_at(camera, "type");
  if (type.starts_with("equidistant")) refuse_lens(type);
  const std::string kind =
      camera.contains("distortionType") ? text_at(camera, "distortionType") : type;
  const auto terms = [&](std::size_t count) {
    std::vector<double> k = numbers_at(camera, "distortionParams", count);
    k.resize(5);
    return k;
  };
  if (kind == "pinhole" || kind == "none") return stated;
  if (kind == "fisheye4" || kind == "fisheye") {
    const std::vector<double> k = terms(4);
    return with_brown_lens(stated, {k[0], k[1], k[2], k[3]}, LensModel::kFisheye);
  }
  const std::map<std::string, std::size_t> counts{
      {"radial1", 1}, {"radialk1", 1}, {"radial3", 3}, {"radialk3", 3}, {"brown", 5}};
  if (!counts.contains(kind)) refuse_lens(kind);
  const std::vector<double> k = terms(counts.at(kind));
  return with_brown_lens(stated, {k[0], k[1], k[2], 0, k[3], k[4]});
}

StatedIntrinsics meshroom_intrinsics(const Json& camera, bool from_middle) {
  const double width = number_at(camera, "width");
  const double height = number_at(camera, "height");
  // Its meaning has changed twice between versions.
  if (std::abs(find_number(camera, "pixelRatio").value_or(1) - 1) > 1e-4) {
    fail("a \"pixelRatio\" other than 1 is not supported; lock it at 1 in Meshroom");
  }
  const std::vector<double> focal =
      camera.contains("pxFocalLength")
          ? numbers_at(camera, "pxFocalLength", camera["pxFocalLength"].is_array() ? 2 : 1)
          : std::vector{number_at(camera, "focalLength") / number_at(camera, "sensorWidth") *
                        width};
  const std::vector<double> point = numbers_at(camera, "principalPoint", 2);
  return with_meshroom_lens(
      {width, height, StatedFocal{focal.front()}, StatedFocal{focal.back()},
       point[0] + (from_middle ? width / 2 : 0), point[1] + (from_middle ? height / 2 : 0)},
      camera);
}

SceneDescription describe_meshroom(const fs::path& opened, const fs::path& file, const Json& root) {
  const bool from_middle = numbers_at(root, "version", 3) >= std::vector<double>{1, 2, 1};
  const JsonById cameras = items_by_id(value_at(root, "intrinsics"), "intrinsicId");
  const JsonById poses = items_by_id(value_at(root, "poses"), "poseId");
  std::vector<std::string> names;
  for (const Json& view : value_at(root, "views")) names.push_back(text_at(view, "path"));
  const ListedPhotos photos(opened, file, names);
  SceneDescription scene{.folder = photos.folder()};
  std::size_t index = 0;
  for (const Json& view : value_at(root, "views")) {
    scene.add(photos[index++], [&] {
      const auto pose = poses.find(text_at(view, "poseId"));
      const auto camera = cameras.find(text_at(view, "intrinsicId"));
      if (pose == poses.end() || camera == cameras.end()) refuse_unplaced("Meshroom");
      if (view.contains("rigId") && !has_set(view, "isPoseIndependant")) {
        fail("a rig's poses are not read; export for COLMAP");
      }
      const Json& transform = value_at(value_at(*pose->second, "pose"), "transform");
      return FrameDescription{
          .intrinsics = meshroom_intrinsics(*camera->second, from_middle),
          .pose = pose_from_opencv(matrix_of_rows(numbers_at(transform, "rotation", 9)),
                                   vector_of(numbers_at(transform, "center", 3)))};
    });
  }
  scene.add_points([&] { return points_at(root, "structure", "X"); });
  return scene;
}

bool is_meshroom(const InputPath& file) {
  return (file.mentions("\"viewId\"") || file.mentions("\"intrinsicId\"")) &&
         file.has_keys({"views", "intrinsics", "poses"});
}

}  // namespace

std::optional<InputPath> find_meshroom(const InputPath& opened) {
  FileSigns signs{{""}, {".sfm", ".json"}, is_meshroom};
  for (const std::string runs : {"MeshroomCache/StructureFromMotion/", "StructureFromMotion/"}) {
    for (const std::string& run : names_in(opened.path() / runs)) {
      signs.subfolders.push_back(runs + run);
    }
  }
  return find_camera_file(opened, signs);
}

SceneDescription import_meshroom(const fs::path& opened, const InputPath& found) {
  const Json root = found.read("views");
  return with_source(found.path().string(),
                     [&] { return describe_meshroom(opened, found.path(), root); });
}

}  // namespace hashlight
