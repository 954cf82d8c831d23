// instant-ngp's base_cam.json. It is in the model's frame, and a key's timestamp is the time at
// which the *next* key is reached. What it has no key for goes into a block that it ignores.
#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>

#include "camera/instant_ngp_pose.h"
#include "camera/json_values.h"
#include "camera/lens_names.h"
#include "math/rotation.h"
#include "video/path_formats.h"

namespace hashlight {
namespace {

constexpr const char* kOwnBlock = "hashlight";

Keyframe read_key(const JsonNode& node, const Framing& framing) {
  QuaternionParts parts{};
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = node["R"].at(i).number(kCoordinates);
  if (std::ranges::all_of(parts, [](double part) { return std::abs(part) < 1e-9; })) {
    node["R"].refuse("is not a rotation; save the path again");
  }
  const auto length_of = [&](const char* key) {
    return node[key] ? node[key].number(kCoordinates) / framing.scale : 0;
  };
  return {
      .pose = from_instant_ngp({rotation_from_parts(parts), read_vector(node["T"])}, framing),
      .field_of_view = node["fov"].number({1e-3, 360}),
      .aperture = std::max(0.0, length_of(node["dof"] ? "dof" : "aperture_size")),
      .focus_distance = std::max(1e-6 / framing.scale, length_of("scale") + length_of("slice"))};
}

/// The keys' timestamps, or even ones unless they are all positive and rise.
std::vector<double> read_timestamps(const JsonNode& keys) {
  std::vector<double> stamps(keys.size());
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    if (const JsonNode stamp = keys.at(i)["timestamp"]) stamps[i] = stamp.number(kCoordinates);
  }
  if (stamps[0] <= 0 || std::ranges::adjacent_find(stamps, std::greater_equal()) != stamps.end()) {
    for (std::size_t i = 0; i < stamps.size(); ++i) stamps[i] = static_cast<double>(i + 1);
  }
  return stamps;
}

void read_own_block(const JsonNode& node, CameraPath& path) {
  // A spline order that someone has changed since wins.
  if (node["through_keys"].boolean() && path.curve == PathCurve::kCubic) {
    path.curve = PathCurve::kThroughKeys;
  }
  path.lens = static_cast<LensModel>(node["lens"].choice(kLensModels));
  if (path.lens != LensModel::kPinhole) node["lens"].choice({"fisheye", "panorama"});
  path.width = read_int(node["width"], kVideoSides);
  path.height = read_int(node["height"], kVideoSides);
  path.frames_per_second = node["fps"].number(kFrameRates);
}

}  // namespace

CameraPath read_instant_ngp_path(const JsonNode& root, const Framing& framing) {
  const JsonNode keys = root["path"], order = root["spline_order"];
  const std::size_t count = count_keys(keys);
  CameraPath path;
  path.curve = order ? static_cast<PathCurve>(order.integer({0, 3})) : PathCurve::kCubic;
  path.loop = root["loop"] && root["loop"].boolean();

  const std::vector<double> stamps = read_timestamps(keys);
  const double total = kDefaultKeySeconds * static_cast<double>(count);
  for (std::size_t i = 0; i < count; ++i) {
    path.keys.push_back(read_key(keys.at(i), framing));
    if (i > 0) path.keys[i].time = stamps[i - 1] / stamps.back() * total;
  }
  path.closing_seconds = total - path.keys.back().time;
  if (const JsonNode seconds = root["duration_seconds"];
      seconds && seconds.number(kPathSeconds) > 0) {
    path.stretch_to(seconds.number());
  }
  if (root[kOwnBlock]) read_own_block(root[kOwnBlock], path);
  return path;
}

nlohmann::json write_instant_ngp_path(const CameraPath& path, const Framing& framing) {
  nlohmann::json keys = nlohmann::json::array();
  for (std::size_t i = 0; i < path.keys.size(); ++i) {
    const Keyframe& key = path.keys[i];
    const double next =
        i + 1 < path.keys.size() ? path.keys[i + 1].time : key.time + path.closing_seconds;
    if (!(next > key.time)) fail("no time passes after key {}; move the keys apart", i + 1);
    const Pose pose = to_instant_ngp(key.pose, framing);
    keys.push_back({{"R", quaternion_parts(pose.rotation)},
                    {"T", write_vector(pose.position)},
                    {"fov", key.field_of_view},
                    {"aperture_size", key.aperture * framing.scale},
                    {"scale", key.focus_distance * framing.scale},
                    {"slice", 0.0},
                    {"timestamp", next - path.keys.front().time}});
  }
  return {{"path", keys},
          {"loop", path.loop},
          {"spline_order", static_cast<int>(std::min(path.curve, PathCurve::kCubic))},
          {"duration_seconds", path.seconds()},
          {"time", 0.0},
          {kOwnBlock,
           {{"through_keys", path.curve == PathCurve::kThroughKeys},
            {"lens", kLensModels[static_cast<int>(path.lens)]},
            {"width", path.width},
            {"height", path.height},
            {"fps", path.frames_per_second}}}};
}

}  // namespace hashlight
