#include "python/values.h"

#include <fmt/format.h>

#include <climits>

#include "camera/checks.h"
#include "camera/lens_names.h"
#include "hashlight/error.h"

namespace hashlight::python {
namespace {

using namespace py::literals;

constexpr double kLargestValue = 1e30;

Vec3d column_of(const Array<double>& matrix, int column) {
  return {matrix.at(0, column), matrix.at(1, column), matrix.at(2, column)};
}

Mat3d axes_of(const Array<double>& matrix) {
  return {column_of(matrix, 0), column_of(matrix, 1), column_of(matrix, 2)};
}

Pose pose_from(const Keywords& keywords, const char* name) {
  const Array<double> matrix = keywords.array<double>(name, {4, 4});
  return {axes_of(matrix), column_of(matrix, 3)};
}

Vec3d point_from(const Keywords& keywords, const char* name) {
  const Array<double> xyz = keywords.array<double>(name, {3});
  return {xyz.at(0), xyz.at(1), xyz.at(2)};
}

py::tuple tuple_of(Vec3d v) { return py::make_tuple(v.x, v.y, v.z); }

py::object matrix_of(std::span<const Vec3d> columns) {
  return Array<double>({columns.size(), std::size_t{3}}, &columns[0].x).attr("T");
}

py::object matrix_of(const Pose& pose) {
  const Vec3d columns[] = {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.position};
  return matrix_of(columns);
}

Lens lens_from(const Keywords& keywords) {
  Lens lens;
  keywords.choose("lens", lens.model, kLensModels);
  py::dict rest = keywords["distortion"].attr("copy")();
  for (const auto& [name, value] : coefficients_of(lens.model)) {
    Keywords(rest).read(name.data(), lens.*value, -kLargestValue, kLargestValue);
    rest.attr("pop")(name, py::none());
  }
  if (rest.empty()) return lens;
  throw py::value_error(fmt::format("the lens '{}' has no coefficient {}",
                                    kLensModels[static_cast<int>(lens.model)],
                                    std::string(py::repr(rest.begin()->first))));
}

void check_as_value(const std::function<void()>& check) {
  try {
    check();
  } catch (const Error& error) {
    throw py::value_error(error.what());
  }
}

}  // namespace

Camera camera_from(const py::dict& members) {
  const Keywords keywords(members);
  Camera camera{.pose = pose_from(keywords, "pose")};
  Intrinsics& k = camera.intrinsics;
  keywords.read("width", k.width, 1, INT_MAX);
  keywords.read("height", k.height, 1, INT_MAX);
  keywords.read("fx", k.fx, -kLargestValue, kLargestValue);
  keywords.read("fy", k.fy, -kLargestValue, kLargestValue);
  keywords.read("cx", k.cx, -kLargestValue, kLargestValue);
  keywords.read("cy", k.cy, -kLargestValue, kLargestValue);
  k.lens = lens_from(keywords);
  if (keywords.has("end_pose")) {
    const Array<float> times = keywords.array<float>("shutter", {4});
    camera.motion = {pose_from(keywords, "end_pose"),
                     {times.at(0), times.at(1), times.at(2), times.at(3)}};
  }
  check_as_value([&] { check_camera(camera, INT_MAX); });
  return camera;
}

py::dict members_of(const Camera& camera) {
  const Intrinsics& k = camera.intrinsics;
  py::dict distortion;
  for (const auto& [name, value] : coefficients_of(k.lens.model)) {
    if (k.lens.*value != 0) distortion[name.data()] = k.lens.*value;
  }
  py::dict members("width"_a = k.width, "height"_a = k.height, "fx"_a = k.fx, "fy"_a = k.fy,
                   "cx"_a = k.cx, "cy"_a = k.cy, "pose"_a = matrix_of(camera.pose),
                   "lens"_a = kLensModels[static_cast<int>(k.lens.model)],
                   "distortion"_a = distortion);
  if (!camera.motion) return members;
  const auto [start, across, down, open] = camera.motion->shutter;
  members["end_pose"] = matrix_of(camera.motion->end);
  members["shutter"] = py::make_tuple(start, across, down, open);
  return members;
}

CropBox box_from(const py::dict& members) {
  const Keywords keywords(members);
  CropBox box{point_from(keywords, "center"), point_from(keywords, "size")};
  if (keywords.has("axes")) box.axes = axes_of(keywords.array<double>("axes", {3, 3}));
  check_as_value([&] { check_crop(box); });
  return box;
}

py::dict members_of(const CropBox& box) {
  const Vec3d axes[] = {box.axes.x, box.axes.y, box.axes.z};
  return py::dict("center"_a = tuple_of(box.center), "size"_a = tuple_of(box.size),
                  "axes"_a = matrix_of(axes));
}

BackendChoice backend_from(const Keywords& keywords) {
  constexpr std::string_view kBackends[] = {"auto", "cuda", "cpu"};
  BackendChoice backend = BackendChoice::kAuto;
  keywords.choose("backend", backend, kBackends);
  return backend;
}

void read_render_options(const Keywords& keywords, RenderOptions& options) {
  constexpr std::string_view kCurves[] = {"none", "aces", "hable", "reinhard"};
  constexpr std::string_view kModes[] = {"color",   "depth", "normals", "positions",
                                         "opacity", "cost",  "slice",   "occupancy"};
  keywords.read("spp", options.samples_per_pixel, 1, 4096);
  if (keywords.has("spp")) options.snap_to_pixel_centers = false;
  keywords.read("snap_to_pixel_centers", options.snap_to_pixel_centers);
  keywords.read("min_transmittance", options.min_transmittance, 0, 0.99);
  keywords.read("step_scale", options.step_scale, 0.1, 64);
  keywords.read("aperture", options.aperture, 0, 1e12);
  keywords.read("focus_distance", options.focus_distance, 1e-9, 1e12);
  keywords.read("exposure", options.exposure, -32, 32);
  keywords.choose("tone_curve", options.tone_curve, kCurves);
  keywords.choose("mode", options.mode, kModes);
  keywords.read("sky", options.sky);
}

}  // namespace hashlight::python
