// Agisoft Metashape's XML, from Export Cameras.
#include <algorithm>
#include <map>
#include "core/fail.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/listed_photos.h"
#include "scene/import/xml.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using XmlById = std::map<std::string_view, pugi::xml_node>;

XmlById children_by_id(pugi::xml_node parent) {
  XmlById nodes;
  for (const pugi::xml_node node : parent.children()) nodes[node.attribute("id").value()] = node;
  return nodes;
}

std::vector<double> child_numbers(pugi::xml_node node, const char* name, std::size_t count) {
  return numbers_in(node.child_value(name), fmt::format("<{}>", name), count);
}

StatedIntrinsics metashape_intrinsics(pugi::xml_node sensor) {
  pugi::xml_node calibration = sensor.find_child_by_attribute("calibration", "class", "adjusted");
  if (!calibration) calibration = sensor.child("calibration");
  const pugi::xml_node size =
      (calibration.child("resolution") ? calibration : sensor).child("resolution");
  const double width = numbers_in(size.attribute("width").value(), "its sensor's width", 1)[0];
  const double height = numbers_in(size.attribute("height").value(), "its sensor's height", 1)[0];
  const std::string_view type = sensor.attribute("type").as_string("frame");
  if (type == "spherical") return whole_sphere(LensModel::kPanorama, width, height);
  if (type != "frame" && type != "fisheye") refuse_lens(type);
  if (!calibration) fail("its sensor has no calibration; align the photos and export again");

  const auto term = [&](const char* name) {
    return calibration.child(name) ? child_numbers(calibration, name, 1)[0] : 0;
  };
  // PhotoScan's early files have two focal lengths, and count from the corner.
  const bool early = !calibration.child("f");
  const StatedIntrinsics stated{width,
                                height,
                                StatedFocal{early ? term("fx") : term("f") + term("b1")},
                                StatedFocal{term(early ? "fy" : "f")},
                                term("cx") + (early ? 0 : width / 2),
                                term("cy") + (early ? 0 : height / 2)};
  // The tangential pair is in the opposite order to OpenCV's.
  return with_brown_lens(stated,
                         {term("k1"), term("k2"), term("k3"), term("k4"), term("p2"), term("p1")},
                         type == "fisheye" ? LensModel::kFisheye : LensModel::kOpenCv);
}

/// `placing` takes the chunk to the world. Any of its parts may be absent.
Pose metashape_pose(pugi::xml_node camera, pugi::xml_node placing) {
  const std::vector<double> m = child_numbers(camera, "transform", 16);
  Mat3d axes = matrix_of_rows(m, 4);
  Vec3d position = translation_of_rows(m);
  if (placing.child("scale")) position = position * child_numbers(placing, "scale", 1)[0];
  if (placing.child("rotation")) {
    const Mat3d rotation = matrix_of_rows(child_numbers(placing, "rotation", 9));
    axes = rotation * axes;
    position = rotation * position;
  }
  if (placing.child("translation")) position += vector_of(child_numbers(placing, "translation", 3));
  return pose_from_opencv(axes, position);
}

/// Each component has a world of its own, so only one can be used.
std::string_view largest_component(const pugi::xpath_node_set& cameras) {
  std::map<std::string_view, int> sizes{{"", 0}};
  for (const pugi::xpath_node& camera : cameras) {
    if (camera.node().child("transform")) ++sizes[camera.node().attribute("component_id").value()];
  }
  const auto smaller = [](const auto& a, const auto& b) { return a.second < b.second; };
  return std::max_element(sizes.begin(), sizes.end(), smaller)->first;
}

void check_aligned(pugi::xml_node camera, std::string_view component) {
  if (!camera.attribute("enabled").as_bool(true)) fail("disabled in Metashape; enable it there");
  if (!camera.child("transform")) {
    if (camera.attribute("master_id")) fail("only a rig's master is read; export for COLMAP");
    refuse_unplaced("Metashape");
  }
  if (camera.attribute("component_id").value() != component) {
    fail("in a smaller component; merge the components in Metashape");
  }
}

bool is_metashape(const InputPath& file) {
  return file.mentions("<document") && file.mentions("<chunk") && file.mentions("<sensors");
}

}  // namespace

std::optional<InputPath> find_metashape(const InputPath& opened) {
  return find_camera_file(opened, {{"", "metashape"}, {".xml"}, is_metashape});
}

SceneDescription import_metashape(const fs::path& opened, const InputPath& found) {
  const pugi::xml_document document = read_xml(found.path(), 256);
  const pugi::xml_node chunk = document.child("document").child("chunk");
  const pugi::xpath_node_set cameras = chunk.select_nodes("cameras//camera");
  check_frame_count(found.path(), cameras.size());
  std::vector<std::string> names;
  for (const pugi::xpath_node& camera : cameras) {
    names.emplace_back(camera.node().attribute("label").value());
  }
  const ListedPhotos photos(opened, found.path(), names);
  const std::string_view component = largest_component(cameras);
  pugi::xml_node placing = children_by_id(chunk.child("components"))[component].child("transform");
  if (!placing) placing = chunk.child("transform");
  XmlById sensors = children_by_id(chunk.child("sensors"));

  SceneDescription scene{.folder = photos.folder()};
  if (chunk.next_sibling("chunk")) scene.notes.emplace_back("only the first chunk is read");
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const pugi::xml_node camera = cameras[i].node();
    scene.add(photos[i], [&] {
      check_aligned(camera, component);
      return FrameDescription{
          .intrinsics = metashape_intrinsics(sensors[camera.attribute("sensor_id").value()]),
          .pose = metashape_pose(camera, placing)};
    });
  }
  return scene;
}

}  // namespace hashlight
