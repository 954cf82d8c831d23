#include "math/rotation.h"

#include <Eigen/Geometry>
#include <unsupported/Eigen/EulerAngles>

#include "math/eigen.h"

namespace hashlight {

QuaternionParts quaternion_parts(const Mat3d& rotation) {
  // Some datasets' poses carry a scale.
  const Mat3d axes{normalize(rotation.x), normalize(rotation.y), normalize(rotation.z)};
  const Eigen::Quaterniond quaternion = Eigen::Quaterniond(to_eigen(axes)).normalized();
  return {quaternion.x(), quaternion.y(), quaternion.z(), quaternion.w()};
}

Mat3d rotation_of_quaternion(double w, Vec3d xyz) {
  Eigen::Quaterniond quaternion(w, xyz.x, xyz.y, xyz.z);
  // Eigen's `normalize` would let zeros pass as no turn at all. This makes them NaN.
  quaternion.coeffs() /= quaternion.norm();
  return to_mat3(quaternion.toRotationMatrix());
}

Mat3d rotation_of_euler_degrees(Vec3d degrees) {
  const Vec3d angles = degrees * kRadiansPerDegree;
  return to_mat3(Eigen::EulerAnglesZYXd(angles.z, angles.y, angles.x).toRotationMatrix());
}

Vec3d euler_degrees(const Mat3d& rotation) {
  const Eigen::EulerAnglesZYXd angles(to_eigen(rotation));
  // Adding zero turns −0 into 0.
  return Vec3d{angles.gamma(), angles.beta(), angles.alpha()} / kRadiansPerDegree + 0.0;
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
  return to_mat3(Eigen::AngleAxisd(radians, to_eigen(axis)).toRotationMatrix());
}

Mat3d turn_between(Vec3d from, Vec3d to) {
  const Vec3d across = cross(from, to);
  const double angle = std::atan2(length(across), dot(from, to));
  if (length(across) > 0) return turn_about(normalize(across), angle);
  return turn_about(to_vec3(to_eigen(to).unitOrthogonal()), angle);
}

}  // namespace hashlight
