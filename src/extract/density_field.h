#pragma once

#include <functional>
#include <span>

#include "extract/region.h"
#include "extract/sparse_field.h"
#include "hashlight/progress.h"

namespace hashlight {

/// As `Field::densities`.
using Densities = std::function<std::vector<float>(std::span<const Vec3d> points)>;

/// `log_threshold` less the logarithm of the density, which is 0 outside `content`. It is sampled
/// coarsely at first, and then ever finer where it changes sign.
SparseField sample_density(const Densities& densities, std::span<const Ball> content,
                           const Region& region, float log_threshold, BackendChoice backend,
                           const OnProgress& progress);

}  // namespace hashlight
