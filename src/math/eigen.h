// Between our vectors and Eigen's. Eigen is slow to compile, so no header includes this one.
#pragma once

#include <Eigen/Core>

#include "hashlight/vec.h"

namespace hashlight {

inline Eigen::Vector3d to_eigen(Vec3d v) { return {v.x, v.y, v.z}; }

inline Eigen::Matrix3d to_eigen(const Mat3d& m) {
  return Eigen::Matrix3d{{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

inline Vec3d to_vec3(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

inline Mat3d to_mat3(const Eigen::Matrix3d& m) {
  return {to_vec3(m.col(0)), to_vec3(m.col(1)), to_vec3(m.col(2))};
}

}  // namespace hashlight
