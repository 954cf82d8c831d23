// Stray Scanner's odometry.csv, with frames of rgb.mp4 in images/, whose names end in their
// numbers. The poses are in metres, with y up and OpenCV's camera axes.
#include "core/fail.h"
#include "core/folders.h"
#include "core/readers.h"
#include "math/rotation.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

FrameDescription stray_frame(const CsvTable& table, std::size_t row, const std::vector<double>& k) {
  const auto get = [&](const char* column) { return table.number(row, column); };
  return {
      .intrinsics = {.focal_x = StatedFocal{table.number_or(row, "fx", k[0])},
                     .focal_y = StatedFocal{table.number_or(row, "fy", k[4])},
                     .cx = table.number_or(row, "cx", k[2]),
                     .cy = table.number_or(row, "cy", k[5])},
      .pose = pose_from_opencv(rotation_of_quaternion(get("qw"), {get("qx"), get("qy"), get("qz")}),
                               {get("x"), get("y"), get("z")})};
}

bool is_stray_odometry(const InputPath& file) {
  return has_csv_columns(file, {"qw", "timestamp"}) &&
         is_file(file.path().parent_path() / "camera_matrix.csv");
}

bool is_stray_with_frames(const InputPath& file) {
  return is_stray_odometry(file) && !photos_in(file.path().parent_path() / "images").empty();
}

}  // namespace

std::optional<fs::path> find_stray_video(const fs::path& opened) {
  const fs::path odometry = folder_of(opened) / "odometry.csv";
  const fs::path video = folder_of(opened) / "rgb.mp4";
  const bool named = is_folder(opened) || opened == odometry || opened == video;
  return named && is_file(video) && is_stray_odometry(InputPath(odometry)) ? std::optional(video)
                                                                           : std::nullopt;
}

std::optional<InputPath> find_stray_scanner(const InputPath& opened) {
  return find_camera_file(opened, {{""}, {".csv"}, is_stray_with_frames});
}

SceneDescription import_stray_scanner(const fs::path& /*opened*/, const InputPath& found) {
  SceneDescription scene{.folder = found.path().parent_path(), .framing = {.up = Vec3d{0, 1, 0}}};
  const fs::path matrix = scene.folder / "camera_matrix.csv";
  scene.sources.push_back(matrix);
  const std::vector<double> k = read_csv_numbers(matrix, 9);
  const CsvTable table(found.path(), "qw");
  const bool has_depth = is_folder(scene.folder / "depth");
  for (const std::string& photo : photos_in(scene.folder / "images")) {
    scene.add("images/" + photo, [&] {
      const std::string stem = fs::path(photo).stem().string();
      const double number = parse_number(stem.substr(stem.rfind('_') + 1)).value_or(-1);
      if (!(number >= 0 && number < static_cast<double>(table.rows()))) {
        fail("its name is no row of the odometry; number the video's frames from 0");
      }
      const auto row = static_cast<std::size_t>(number);
      FrameDescription frame = stray_frame(table, row, k);
      if (has_depth) frame.depth = fmt::format("depth/{:06}.png", row);
      frame.depth_unit = 1e-3;
      return frame;
    });
  }
  return scene;
}

}  // namespace hashlight
