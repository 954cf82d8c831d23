#pragma once

#include <array>
#include <numbers>

#include "hashlight/vec.h"

namespace hashlight {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

/// As x, y, z, w.
using QuaternionParts = std::array<double, 4>;

QuaternionParts quaternion_parts(const Mat3d& rotation);
/// The parts need not have unit length.
Mat3d rotation_from_parts(const QuaternionParts& parts);

/// Counter-clockwise, seen from the tip of the unit `axis`.
Mat3d turn_about(Vec3d axis, double radians);
/// The smallest rotation that takes one direction to the other.
Mat3d turn_between(Vec3d from, Vec3d to);

}  // namespace hashlight
