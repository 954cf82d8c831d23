#include "camera/world_frame.h"

#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "math/rotation.h"

namespace hashlight {
namespace {

Mat3d read_rotation(const JsonNode& rows) {
  const Mat3d m = read_matrix(rows);
  const double error = std::abs(length(m.x) - 1) + std::abs(length(m.y) - 1) +
                       std::abs(dot(m.x, m.y)) + length(cross(m.x, m.y) - m.z);
  if (!(error < 1e-4)) rows.refuse("is not a rotation; save the file again");
  return m;
}

}  // namespace

Pose moved(const Pose& pose, const Similarity& move) {
  return {move.rotation * pose.rotation, move(pose.position)};
}

Camera moved(Camera camera, const Similarity& move) {
  camera.pose = moved(camera.pose, move);
  if (camera.motion) camera.motion->end = moved(camera.motion->end, move);
  if (camera.intrinsics.lens.model == LensModel::kOrthographic) {
    camera.intrinsics.fx /= static_cast<float>(move.scale);
    camera.intrinsics.fy /= static_cast<float>(move.scale);
  }
  return camera;
}

CropBox moved(const CropBox& box, const Similarity& move) {
  return {move(box.center), box.size * move.scale, move.rotation * box.axes};
}

Framing in_world(const Framing& framing, const WorldFrame& frame) {
  const Similarity& move = frame.from_dataset;
  const double scale = framing.scale / move.scale;
  return {framing.rotation * transpose(move.rotation), scale,
          move.rotation * framing.offset - move.shift * scale, framing.extent,
          frame.is_level ? Vec3d{0, 0, 1} : move.rotation * framing.up};
}

WorldFrame with_scale(WorldFrame frame, double scale) {
  Similarity& move = frame.from_dataset;
  move = {move.rotation, scale, move.shift * (scale / move.scale)};
  return frame;
}

WorldFrame standing_on(const WorldFrame& frame, Vec3d origin, Vec3d up) {
  const Mat3d turn = turn_between(up, {0, 0, 1});
  return {Similarity{turn, 1, turn * -origin} * frame.from_dataset, true};
}

nlohmann::json write_workspace(const Workspace& workspace) {
  nlohmann::json json;
  if (!workspace.notes.empty()) json["notes"] = workspace.notes;
  if (workspace.frame == WorldFrame{}) return json;
  const Similarity& move = workspace.frame.from_dataset;
  json["frame"] = {{"rotation", write_matrix(move.rotation)},
                   {"scale", move.scale},
                   {"shift", write_vector(move.shift)},
                   {"level", workspace.frame.is_level}};
  return json;
}

Workspace read_workspace(const JsonNode& node) {
  Workspace workspace;
  if (const JsonNode notes = node["notes"]) workspace.notes = notes.text();
  if (const JsonNode frame = node["frame"]) {
    workspace.frame = {{read_rotation(frame["rotation"]), frame["scale"].number(kScales),
                        read_vector(frame["shift"])},
                       frame["level"].boolean()};
  }
  return workspace;
}

}  // namespace hashlight
