// RealityCapture and RealityScan: the "Internal/External camera parameters" as CSV, or an XMP file
// beside each photo.
#include <algorithm>
#include "core/fail.h"
#include "core/folders.h"
#include "core/names.h"
#include "math/rotation.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/listed_photos.h"
#include "scene/import/xml.h"
#include "scene/memory_plan.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// The focal length is for film of 36 mm, and u and v are shares of the longer side. The files do
/// not state the photo's size.
StatedIntrinsics film_intrinsics(const fs::path& photo, double focal, double aspect, double u,
                                 double v) {
  const PhotoHeader size = probe_photo(photo);
  if (size.width <= 0) fail("missing or undecodable; put the photo beside its camera file");
  const double side = std::max(size.width, size.height);
  return {size.width,
          size.height,
          StatedFocal{focal * side / 36},
          StatedFocal{focal * aspect * side / 36},
          size.width / 2.0 + u * side,
          size.height / 2.0 + v * side};
}

FrameDescription csv_frame(const CsvTable& table, std::size_t row, const fs::path& photo) {
  const auto get = [&](const char* column) { return table.number(row, column); };
  const auto term = [&](const char* column) { return table.number_or(row, column, 0); };
  // RealityScan 2 renamed some columns.
  const auto either = [&](const char* newer, const char* older) {
    return table.text(row, newer).empty() ? older : newer;
  };
  const auto turn = [&](Vec3d axis, const char* column) {
    return turn_about(axis, get(column) * kRadiansPerDegree);
  };
  return {.intrinsics = with_brown_lens(
              film_intrinsics(photo, get(either("f_35mm", "f")), 1, term(either("px_norm", "px")),
                              term(either("py_norm", "py"))),
              {term("k1"), term("k2"), term("k3"), term("k4"), term("t1"), term("t2")}),
          .pose = pose_from_axes(turn({0, 0, -1}, either("yaw", "heading")) *
                                     turn({1, 0, 0}, "pitch") * turn({0, 1, 0}, "roll"),
                                 {get("x"), get("y"), get(either("z", "alt"))})};
}

/// A project with GPS may state longitudes and latitudes, which hardly vary beside its altitudes.
bool is_in_degrees(const std::vector<FrameDescription>& frames) {
  double across = 0, up = 0;
  for (const FrameDescription& frame : frames) {
    const Vec3d step = frame.pose.position - frames[0].pose.position;
    across = std::max(across, std::hypot(step.x, step.y));
    up = std::max(up, std::abs(step.z));
  }
  return across > 0 && across < 0.02 && up > 20 * across;
}

/// A value may be an attribute or an element.
std::string_view xcr_text(const pugi::xml_document& document, const std::string& key) {
  const std::string name = "xcr:" + key;
  const pugi::xml_node owner = document.find_node([&](pugi::xml_node node) {
    return node.attribute(name.c_str()) || node.child(name.c_str());
  });
  return owner.attribute(name.c_str()).as_string(owner.child_value(name.c_str()));
}

FrameDescription xmp_frame(const fs::path& file, const fs::path& photo) {
  const pugi::xml_document document = read_xml(file, 1);
  const auto get = [&](const char* key, std::size_t count) {
    return numbers_in(xcr_text(document, key), key, count);
  };
  const auto get_or = [&](const char* key, const std::vector<double>& otherwise) {
    return xcr_text(document, key).empty() ? otherwise : get(key, otherwise.size());
  };
  if (xcr_text(document, "Position").empty()) refuse_unplaced("RealityCapture");
  const std::vector<double> k = get_or("DistortionCoeficients", std::vector<double>(6));
  if (xcr_text(document, "DistortionModel") == "division" && k[0] != 0) refuse_lens("division");
  const StatedIntrinsics stated =
      film_intrinsics(photo, get("FocalLength35mm", 1)[0], get_or("AspectRatio", {1.0})[0],
                      get_or("PrincipalPointU", {0.0})[0], get_or("PrincipalPointV", {0.0})[0]);
  return {.intrinsics = with_brown_lens(stated, {k[0], k[1], k[2], k[3], k[4], k[5]}),
          .pose = pose_from_opencv(transpose(matrix_of_rows(get("Rotation", 9))),
                                   vector_of(get("Position", 3)))};
}

bool is_reality_capture_csv(const InputPath& file) {
  return has_csv_columns(file, {"roll", "name", "heading", "px"}) ||
         has_csv_columns(file, {"roll", "name", "yaw", "px_norm"});
}

bool is_reality_capture_xmp(const InputPath& file) {
  return file.mentions("xcr:Position") && !names_a_photo(file.path().string());
}

}  // namespace

std::optional<InputPath> find_reality_capture_csv(const InputPath& opened) {
  return find_camera_file(opened, {{"", "images"}, {".csv"}, is_reality_capture_csv});
}

SceneDescription import_reality_capture_csv(const fs::path& opened, const InputPath& found) {
  const CsvTable table(found.path(), "roll");
  std::vector<std::string> names(table.rows());
  for (std::size_t row = 0; row < names.size(); ++row) names[row] = table.text(row, "name");
  const ListedPhotos photos(opened, found.path(), names);
  SceneDescription scene{.folder = photos.folder()};
  for (std::size_t row = 0; row < names.size(); ++row) {
    scene.add(photos[row], [&] { return csv_frame(table, row, scene.folder / photos[row]); });
  }
  if (is_in_degrees(scene.frames)) {
    fail("{}: its x and y seem to be degrees; export it in a local or projected coordinate system",
         found.path().string());
  }
  return scene;
}

std::optional<InputPath> find_reality_capture_xmp(const InputPath& opened) {
  return find_camera_file(opened, {{"", "images"}, {".xmp"}, is_reality_capture_xmp});
}

SceneDescription import_reality_capture_xmp(const fs::path& opened, const InputPath& found) {
  const fs::path folder = found.path().parent_path();
  const fs::path subfolder =
      is_folder(opened / "images") && folder == opened / "images" ? "images" : "";
  const std::vector<std::string> photos = photos_in(folder);
  check_frame_count(found.path(), photos.size());
  if (photos.empty()) fail("{}: no photo lies beside it; put them together", found.path().string());
  SceneDescription scene{.folder = folder_of(opened)};
  PhotoFinder finder(folder);
  for (const std::string& photo : photos) {
    scene.add((subfolder / photo).generic_string(), [&] {
      auto file = finder.find(fs::path(photo).replace_extension(".xmp"));
      if (!file) file = finder.find(photo + ".xmp");
      if (!file) refuse_unplaced("RealityCapture");
      scene.sources.push_back(folder / *file);
      return xmp_frame(folder / *file, folder / photo);
    });
  }
  return scene;
}

}  // namespace hashlight
