// Numbers, vectors and matrices in the JSON of snapshots and camera paths.
#pragma once

#include <array>

#include "core/json_node.h"
#include "hashlight/camera.h"

namespace hashlight {

// What the files allow. Products of these numbers stay finite as floats.
inline constexpr Range kCoordinates{-1e15, 1e15};
inline constexpr Range kScales{1e-15, 1e15};
inline constexpr Range kExtents{1, 128, true};
inline constexpr Range kImageSides{1, 65535};
inline constexpr Range kFocalLengths{1e-3, 1e9};
inline constexpr Range kCounts{0, 1e15};

inline float read_float(const JsonNode& node, Range range = kCoordinates) {
  return static_cast<float>(node.number(range));
}

inline int read_int(const JsonNode& node, Range range) {
  return static_cast<int>(node.integer(range));
}

inline Vec3d read_vector(const JsonNode& node) {
  const auto at = [&](int index) { return node.at(index).number(kCoordinates); };
  return {at(0), at(1), at(2)};
}

/// The first three columns of a list of rows.
inline Mat3d read_matrix(const JsonNode& rows) {
  return transpose(
      Mat3d{read_vector(rows.at(0)), read_vector(rows.at(1)), read_vector(rows.at(2))});
}

inline std::array<double, 3> write_vector(Vec3d v) { return {v.x, v.y, v.z}; }

inline std::array<std::array<double, 3>, 3> write_matrix(const Mat3d& matrix) {
  const Mat3d rows = transpose(matrix);
  return {write_vector(rows.x), write_vector(rows.y), write_vector(rows.z)};
}

/// The rows of a 3×4 matrix.
inline std::array<std::array<double, 4>, 3> write_pose(const Pose& pose) {
  const auto row = [](Vec3d axes, double at) { return std::array{axes.x, axes.y, axes.z, at}; };
  const Mat3d rows = transpose(pose.rotation);
  return {row(rows.x, pose.position.x), row(rows.y, pose.position.y), row(rows.z, pose.position.z)};
}

}  // namespace hashlight
