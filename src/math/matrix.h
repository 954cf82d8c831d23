#pragma once

#include "hashlight/vec.h"

namespace hashlight {

double determinant(const Mat3d& m);

/// The x of `m`·x = `vector`.
Vec3d solve(const Mat3d& m, Vec3d vector);

struct Eigensystem {
  Vec3d values;   ///< In ascending order.
  Mat3d vectors;  ///< A unit column for each value.
};

Eigensystem eigensystem(const Mat3d& symmetric);

}  // namespace hashlight
