#pragma once

#include "hashlight/vec.h"

namespace hashlight {

inline double determinant(const Mat3d& m) { return dot(m.x, cross(m.y, m.z)); }

/// The inverse times the determinant.
inline Mat3d adjugate(const Mat3d& m) {
  return transpose(Mat3d{cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)});
}

/// The x of `m`·x = `vector`, by Cramer's rule.
inline Vec3d solve(const Mat3d& m, Vec3d vector) { return adjugate(m) * vector / determinant(m); }

}  // namespace hashlight
