#include "python/scenes.h"

#include <pybind11/stl.h>

#include <climits>
#include <cstring>

#include "camera/sub_camera.h"
#include "hashlight/capture.h"
#include "hashlight/make_scene.h"
#include "image/photo.h"
#include "python/call.h"
#include "python/values.h"
#include "train/check/capture_check.h"

namespace hashlight::python {
namespace {

using namespace py::literals;

SharedScene open_capture(const py::object& task, const py::kwargs& given) {
  constexpr std::string_view kMasks[] = {"auto", "object", "ignore"};
  constexpr std::string_view kProjections[] = {"auto", "ordinary", "360"};
  const Keywords keywords(given);
  // The working folder may change before a snapshot notes where its photos are.
  const std::filesystem::path path = std::filesystem::absolute(keywords.path("path"));
  SceneOptions options;
  keywords.read("downscale", options.downscale, 1, 1024);
  keywords.read("holdout", options.holdout, 0, 1e9);
  keywords.read("photos_optional", options.photos_optional);
  keywords.choose("masks", options.masks, kMasks);
  keywords.read("transpose_rotations", options.poses.transpose);
  keywords.read("invert_poses", options.poses.invert);
  keywords.read("opencv_axes", options.poses.opencv_axes);
  keywords.read("depth_scale", options.depth_scale, 1e-9, 1e9);
  CaptureOptions capture;
  keywords.read("capture_frames", capture.video_frames, 3, 2000);
  keywords.choose("capture_projection", capture.projection, kProjections);
  keywords.read("sharpen", capture.sharpen, 0, 100);
  keywords.read("check", capture.check);

  SharedScene opened{nullptr, options};
  call_for(task, [&](const Listeners& listeners) {
    options.progress = listeners.progress;
    opened.scene = std::make_shared<const Scene>(open_scene(path, options, capture));
  });
  return opened;
}

template <typename Channel>
Photo photo_from(const Array<Channel>& pixels) {
  Photo photo = blank_photo(static_cast<int>(std::min<py::ssize_t>(pixels.shape(1), INT_MAX)),
                            static_cast<int>(std::min<py::ssize_t>(pixels.shape(0), INT_MAX)),
                            {.wide = sizeof(Channel) > 1});
  std::memcpy(photo.bytes.data(), pixels.data(), photo.bytes.size());
  photo.has_alpha = any_transparent(photo);
  return photo;
}

Frame frame_from(const Keywords& keywords) {
  Frame frame{.camera = camera_from(keywords["camera"])};
  keywords.read("name", frame.image);
  frame.photo = py::array(keywords["image"]).itemsize() == 1
                    ? photo_from(keywords.array<std::uint8_t>("image", {-1, -1, 4}))
                    : photo_from(keywords.array<std::uint16_t>("image", {-1, -1, 4}));
  if (!keywords.has("depth")) return frame;
  const Array<float> depth = keywords.array<float>("depth", {-1, -1});
  frame.depth = {static_cast<int>(depth.shape(1)),
                 static_cast<int>(depth.shape(0)),
                 {depth.data(), depth.data() + depth.size()}};
  return frame;
}

SharedScene scene_from_frames(const py::object& task, const py::iterable& given_frames,
                              const py::kwargs& given) {
  const Keywords keywords(given);
  std::string name;
  int holdout = 0;
  bool check = true;
  keywords.read("name", name);
  keywords.read("holdout", holdout, 0, 1e9);
  keywords.read("check", check);
  std::vector<Vec3d> points;
  if (keywords.has("points")) {
    const Array<double> xyz = keywords.array<double>("points", {-1, 3});
    for (py::ssize_t i = 0; i < xyz.shape(0); ++i) {
      points.push_back({xyz.at(i, 0), xyz.at(i, 1), xyz.at(i, 2)});
    }
  }
  std::vector<Frame> frames;
  for (const py::handle frame : given_frames) {
    frames.push_back(frame_from(Keywords(frame.cast<py::dict>())));
  }

  Scene scene;
  call_for(task, [&](const Listeners& /*listeners*/) {
    scene = make_scene(name, std::move(frames), std::move(points), holdout);
    if (check) scene.warnings = capture_warnings(scene);
  });
  return {std::make_shared<const Scene>(std::move(scene))};
}

py::list lines_of(std::span<const std::string> lines) {
  py::list list;
  for (const std::string& line : lines) list.append(to_str(line));
  return list;
}

py::dict describe_scene(const SharedScene& shared) {
  constexpr const char* kSplits[] = {"train", "val", "test"};
  const Scene& scene = *shared.scene;
  py::list frames;
  for (const Frame& frame : scene.frames) {
    frames.append(py::make_tuple(to_str(frame.image), kSplits[static_cast<int>(frame.split)],
                                 members_of(frame.camera)));
  }
  py::dict skipped;
  for (const auto& [image, reason] : scene.skipped) skipped[to_str(image)] = to_str(reason);
  const Array<double> points({scene.points.size(), std::size_t{3}},
                             scene.points.empty() ? nullptr : &scene.points[0].x);
  return py::dict("source"_a = to_str(scene.source.native()), "frames"_a = frames,
                  "skipped"_a = skipped, "notes"_a = lines_of(scene.notes),
                  "warnings"_a = lines_of(scene.warnings), "points"_a = points);
}

std::optional<Array<float>> photo_of(const SharedScene& shared, std::size_t frame) {
  const Photo& photo = shared.scene->frames.at(frame).photo;
  if (photo.bytes.empty()) return std::nullopt;
  Array<float> pixels({photo.height, photo.width, 4});
  auto* pixel = reinterpret_cast<Rgba*>(pixels.mutable_data());
  for (int y = 0; y < photo.height; ++y) {
    for (int x = 0; x < photo.width; ++x) *pixel++ = photo.at(x, y);
  }
  return pixels;
}

std::optional<Array<float>> depth_of(const SharedScene& shared, std::size_t frame) {
  const DepthMap& map = shared.scene->frames.at(frame).depth;
  if (map.depths.empty()) return std::nullopt;
  return Array<float>({map.height, map.width}, map.depths.data());
}

py::dict resize_camera(const py::dict& camera, const py::kwargs& given) {
  int width = 0, height = 0;
  Keywords(given).read("width", width, 1, INT_MAX);
  Keywords(given).read("height", height, 1, INT_MAX);
  return members_of(resized(camera_from(camera), width, height));
}

}  // namespace

void bind_scenes(py::module_& module) {
  py::class_<SharedScene>(module, "Scene")
      .def("__reduce__", refuse_pickle("a scene cannot be pickled; pass its path to open_scene"))
      .def("describe", describe_scene)
      .def("photo", photo_of)
      .def("depth", depth_of);
  module.def("open_scene", open_capture);
  module.def("make_scene", scene_from_frames);
  module.def("check_camera", [](const py::dict& camera) { camera_from(camera); });
  module.def("resize_camera", resize_camera);
}

}  // namespace hashlight::python
