#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "hashlight/camera.h"

namespace hashlight {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

/// From the top edge to the bottom one, in degrees, of a pinhole camera.
inline double field_of_view(const Intrinsics& in) {
  return 2 * std::atan(0.5 * in.height / in.fy) / kRadiansPerDegree;
}

/// The rotation of the quaternion w + xi + yj + zk, which may have any length but 0.
Mat3d rotation_of_quaternion(double w, Vec3d xyz);

/// A rotation whose z is the unit vector `z`, and whose y is as near to `up` as it can be.
Mat3d rotation_with_z(Vec3d z, Vec3d up);

/// As x, y, z, w.
using QuaternionParts = std::array<double, 4>;

QuaternionParts quaternion_parts(const Mat3d& rotation);
/// The parts need not have unit length.
Mat3d rotation_from_parts(const QuaternionParts& parts);

/// Turns about the fixed x axis, then y, then z.
Mat3d rotation_of_euler_degrees(Vec3d degrees);
/// The inverse, with y within ±90° and the others within ±180°.
Vec3d euler_degrees(const Mat3d& rotation);

/// Counter-clockwise, seen from the tip of the unit `axis`.
Mat3d turn_about(Vec3d axis, double radians);
/// The smallest rotation that takes one direction to the other.
Mat3d turn_between(Vec3d from, Vec3d to);

}  // namespace hashlight
