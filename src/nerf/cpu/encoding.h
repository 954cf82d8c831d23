// The hash grid, for a block of points and one level at a time. `table` is the whole grid, with
// `features` floats in each entry, and the rows are that level's `features`.
#pragma once

#include "device/simd.h"
#include "nerf/cpu/block.h"
#include "nerf/model/grid.h"

namespace hashlight::cpu {

/// Interpolates the entries around each point.
void gather(const GridLevel& level, int features, const float* table, const Row3& points, Row* out);

/// Adds the gradient of those entries to `d_table`.
void scatter(const GridLevel& level, int features, float* d_table, const Row3& points,
             const Row* d_out);

/// Adds the gradient of the points to `d_points`.
void add_point_gradients(const GridLevel& level, int features, const float* table,
                         const Row3& points, const Row* d_out, Row3& d_points);

/// Calls `kernel(features)` as `with_simd` does, with a constant, so that an entry is one vector.
/// Configs allow only 2 or 4.
template <typename Kernel>
void with_features(int features, const Kernel& kernel) {
  with_simd([&](auto /*lanes*/) {
    if (features == 2) return kernel(Constant<2>{});
    kernel(Constant<4>{});
  });
}

}  // namespace hashlight::cpu
