// The Record3D app's "EXR + JPG" export, and its own .r3d archive once unpacked. The poses are
// ARKit's: camera to world, in metres, with y against gravity, and the camera's axes are ours.
#include "core/fail.h"
#include "core/folders.h"
#include "math/rotation.h"
#include "scene/import/importers.h"
#include "scene/import/json_value.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// fx, fy, cx and cy. Focusing changes them, so newer versions record them for each frame.
std::vector<double> record3d_intrinsics(const Json& root, std::size_t index) {
  constexpr const char* kKey = "perFrameIntrinsicCoeffs";
  if (root.contains(kKey) && root[kKey].is_array() && root[kKey].size() == root["poses"].size()) {
    return exactly(4, root[kKey][index], kKey);
  }
  const std::vector<double> by_columns = exactly(9, root["K"], "K");
  return {by_columns[0], by_columns[4], by_columns[6], by_columns[7]};
}

FrameDescription record3d_frame(const Json& root, std::size_t index) {
  const std::vector<double> k = record3d_intrinsics(root, index);
  const std::vector<double> p = exactly(7, root["poses"][index], "poses");
  return {
      .intrinsics = {find_number(root, "w"), find_number(root, "h"), StatedFocal{k[0]},
                     StatedFocal{k[1]}, k[2], k[3]},
      .pose = pose_from_axes(rotation_of_quaternion(p[3], {p[0], p[1], p[2]}), {p[4], p[5], p[6]})};
}

}  // namespace

std::optional<InputPath> find_record3d(const InputPath& opened) {
  if (opened.has_keys({"K", "poses"})) return opened;
  for (const char* name : {"metadata.json", "metadata", "EXR_RGBD/metadata.json"}) {
    if (InputPath file(opened.path() / name); file.has_keys({"K", "poses"})) return file;
  }
  return std::nullopt;
}

SceneDescription import_record3d(const fs::path& /*opened*/, const InputPath& found) {
  const fs::path& file = found.path();
  const Json root = found.read("poses");
  if (!root["poses"].is_array() || root["poses"].empty()) {
    fail("{}: it lists no \"poses\"; record with the rear camera, which tracks its position",
         file.string());
  }
  SceneDescription scene{.folder = file.parent_path(), .framing = {.up = Vec3d{0, 1, 0}}};
  const bool archive = is_folder(scene.folder / "rgbd") && !is_folder(scene.folder / "rgb");
  const bool has_depth = is_folder(scene.folder / "depth");
  if (archive) {
    scene.notes.emplace_back("the depth in rgbd/ is not read; export as \"EXR + JPG\" to use it");
  }
  for (std::size_t index = 0; index < root["poses"].size(); ++index) {
    scene.add(fmt::format("{}/{}.jpg", archive ? "rgbd" : "rgb", index), [&] {
      FrameDescription frame = record3d_frame(root, index);
      if (has_depth) frame.depth = fmt::format("depth/{}.exr", index);
      frame.depth_unit = 1;
      return frame;
    });
  }
  return scene;
}

}  // namespace hashlight
