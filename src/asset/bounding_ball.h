#pragma once

#include <vector>

#include "hashlight/vec.h"
#include "math/scalar.h"

namespace hashlight::fitting {

/// The smallest ball around the mean of some points that holds them all. Its radius is never 0.
template <typename Real>
struct BoundingBall {
  Vector3<Real> center;
  Real radius = 1e-30F;

  explicit BoundingBall(const std::vector<Vector3<Real>>& points) {
    for (const auto point : points) center += point / static_cast<Real>(points.size());
    for (const auto point : points) radius = greater(radius, length(point - center));
  }
};

}  // namespace hashlight::fitting
