// Polycam's raw export. The poses are ARKit's: in metres, with y up and our camera axes.
#include "core/fail.h"
#include "core/folders.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/json_value.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

FrameDescription polycam_frame(const fs::path& file) {
  const nlohmann::json camera = read_json(file);
  const auto get = [&](const std::string& key) { return number_at(camera, key.c_str()); };
  const auto column = [&](int i) {
    const auto at = [&](int row) { return get(fmt::format("t_{}{}", row, i)); };
    return Vec3d{at(0), at(1), at(2)};
  };
  return {.intrinsics = {find_number(camera, "width"), find_number(camera, "height"),
                         StatedFocal{get("fx")}, StatedFocal{get("fy")}, get("cx"), get("cy")},
          .pose = pose_from_axes({column(0), column(1), column(2)}, column(3))};
}

bool is_polycam_camera(const InputPath& file) {
  return file.mentions("\"t_00\"") && file.mentions("\"t_23\"");
}

}  // namespace

std::optional<InputPath> find_polycam(const InputPath& opened) {
  for (const std::string folder : {"keyframes/", ""}) {
    const bool corrected = is_folder(opened.path() / folder / "corrected_images");
    for (const char* cameras : {corrected ? "corrected_cameras" : "cameras", "cameras"}) {
      auto file = find_camera_file(opened, {{folder + cameras}, {".json"}, is_polycam_camera});
      if (file) return file;
    }
  }
  return std::nullopt;
}

SceneDescription import_polycam(const fs::path& /*opened*/, const InputPath& found) {
  const fs::path cameras = fs::absolute(found.path()).lexically_normal().parent_path();
  const char* photos = cameras.filename() == "corrected_cameras" ? "corrected_images" : "images";
  const std::vector<std::string> names = files_ending_in(cameras, ".json");
  check_frame_count(cameras, names.size());
  SceneDescription scene{.folder = cameras.parent_path(), .framing = {.up = Vec3d{0, 1, 0}}};
  const bool has_depth = is_folder(scene.folder / "depth");
  for (const std::string& name : names) {
    const std::string time = fs::path(name).stem().string();
    scene.sources.push_back(cameras / name);
    scene.add(fmt::format("{}/{}.jpg", photos, time), [&] {
      FrameDescription frame = polycam_frame(cameras / name);
      if (has_depth) frame.depth = fmt::format("depth/{}.png", time);
      frame.depth_unit = 1e-3;
      return frame;
    });
  }
  return scene;
}

}  // namespace hashlight
