#include "math/rotation.h"

#include <Eigen/Geometry>

namespace hashlight {
namespace {

Eigen::Vector3d to_eigen(Vec3d v) { return {v.x, v.y, v.z}; }

Mat3d from_eigen(const Eigen::Matrix3d& matrix) {
  const auto column = [&](int i) { return Vec3d{matrix(0, i), matrix(1, i), matrix(2, i)}; };
  return {column(0), column(1), column(2)};
}

}  // namespace

QuaternionParts quaternion_parts(const Mat3d& rotation) {
  Eigen::Matrix3d matrix;
  // Some datasets' poses carry a scale.
  matrix << to_eigen(normalize(rotation.x)), to_eigen(normalize(rotation.y)),
      to_eigen(normalize(rotation.z));
  const Eigen::Quaterniond quaternion = Eigen::Quaterniond(matrix).normalized();
  return {quaternion.x(), quaternion.y(), quaternion.z(), quaternion.w()};
}

Mat3d rotation_of_quaternion(double w, Vec3d xyz) {
  const double twice = 2 / (w * w + dot(xyz, xyz));
  const auto turn = [&](Vec3d v) { return v + cross(xyz, cross(xyz, v) + v * w) * twice; };
  return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
}

Mat3d rotation_with_z(Vec3d z, Vec3d up) {
  if (length(cross(up, z)) < 1e-3) up = std::abs(z.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0};
  const Vec3d x = normalize(cross(up, z));
  return {x, cross(z, x), z};
}

Mat3d rotation_from_parts(const QuaternionParts& parts) {
  return rotation_of_quaternion(parts[3], {parts[0], parts[1], parts[2]});
}

Mat3d turn_about(Vec3d axis, double radians) {
  return from_eigen(Eigen::AngleAxisd(radians, to_eigen(axis)).toRotationMatrix());
}

Mat3d turn_between(Vec3d from, Vec3d to) {
  const Vec3d across = cross(from, to);
  const double angle = std::atan2(length(across), dot(from, to));
  if (length(across) > 0) return turn_about(normalize(across), angle);
  const Eigen::Vector3d any = to_eigen(to).unitOrthogonal();
  return turn_about({any.x(), any.y(), any.z()}, angle);
}

}  // namespace hashlight
