// nerfstudio's camera paths. They list the camera of every frame, which is what its renderer reads;
// the `keyframes` beside them are its editor's.
#include <algorithm>

#include "camera/json_values.h"
#include "math/matrix.h"
#include "math/rotation.h"
#include "video/path_formats.h"

namespace hashlight {
namespace {

/// The frame that nerfstudio trains in: the cameras' mean is at the origin, their mean up is along
/// z unless the scene forbids turning it, and their largest coordinate is 1.
Framing nerfstudio_framing(const Scene& scene) {
  Vec3d center, up;
  for (const Frame& frame : scene.frames) {
    center += frame.camera.pose.position / static_cast<double>(scene.frames.size());
    up += frame.camera.pose.rotation.y;
  }
  const Mat3d rotation = scene.keeps_orientation ? Mat3d{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
                                                 : turn_between(up, {0, 0, 1});
  double reach = 0;
  for (const Frame& frame : scene.frames) {
    const Vec3d at = rotation * (frame.camera.pose.position - center);
    reach = std::max({reach, std::abs(at.x), std::abs(at.y), std::abs(at.z)});
  }
  const double scale = reach > 0 ? 1 / reach : 1;
  return {.rotation = rotation, .scale = scale, .offset = -center * scale};
}

/// `matrix` lists four rows, one after another.
Pose read_frame_pose(const JsonNode& matrix, const Framing& framing) {
  const auto column = [&](int index) {
    const auto at = [&](int row) { return matrix.at(4 * row + index).number(kCoordinates); };
    return Vec3d{at(0), at(1), at(2)};
  };
  const Mat3d axes{column(0), column(1), column(2)};
  if (!(determinant(axes) > 1e-12)) {
    matrix.refuse("is not a camera's pose; export the path again");
  }
  return {transpose(framing.rotation) * axes, framing.to_dataset(column(3))};
}

LensModel read_camera_type(const JsonNode& node) {
  constexpr LensModel kModels[] = {LensModel::kPinhole, LensModel::kFisheye, LensModel::kPanorama};
  return kModels[node ? node.choice({"perspective", "fisheye", "equirectangular"}) : 0];
}

/// nerfstudio gives a fisheye the focal length of a pinhole with the stated angle.
double read_field_of_view(const JsonNode& node, LensModel lens) {
  if (lens == LensModel::kPanorama) return 180;
  const double degrees = node.number({1e-3, 179.999});
  if (lens == LensModel::kPinhole) return degrees;
  return std::min(360.0, 2 * std::tan(degrees * kRadiansPerDegree / 2) / kRadiansPerDegree);
}

}  // namespace

CameraPath read_nerfstudio_path(const JsonNode& root, const Scene& scene) {
  const JsonNode cameras = root["camera_path"];
  const std::size_t count = count_keys(cameras);
  const double frame_seconds =
      root["seconds"].number({1e-3, kPathSeconds.max}) / static_cast<double>(count);
  CameraPath path{
      .curve = PathCurve::kStraight,
      .loop = root["is_cycle"] && root["is_cycle"].boolean(),
      .closing_seconds = frame_seconds,
      .lens = read_camera_type(root["camera_type"]),
      .width = read_int(root["render_width"], kVideoSides),
      .height = read_int(root["render_height"], kVideoSides),
      .frames_per_second = std::min(1 / frame_seconds, kFrameRates.max),
  };
  const Framing framing = nerfstudio_framing(scene);
  for (std::size_t i = 0; i < count; ++i) {
    path.keys.push_back({.pose = read_frame_pose(cameras.at(i)["camera_to_world"], framing),
                         .field_of_view = read_field_of_view(cameras.at(i)["fov"], path.lens),
                         .focus_distance = 1 / framing.scale,
                         .time = static_cast<double>(i) * frame_seconds});
  }
  if (!path.loop) {  // The last frame lasts as long as the others.
    path.keys.push_back(path.keys.back());
    path.keys.back().time += frame_seconds;
  }
  return path;
}

}  // namespace hashlight
