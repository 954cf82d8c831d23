// The hash grid on the GPU. Its cost is the number of memory sectors that each instruction touches,
// and x neighbours mostly share one. So two adjacent lanes always split a cell by x.
#pragma once

#include "device/cuda/runtime.cuh"
#include "nerf/cuda/tile.cuh"
#include "nerf/model/grid.h"

namespace hashlight::cuda {

struct GridView {
  const __half* table = nullptr;
  int features = 0;  ///< In each entry.
  int level_count = 0;
  GridLevel levels[kMaxGridLevels];  ///< Those past `level_count` are safe to read through.
};

/// A sample that gets a backward pass.
struct alignas(16) TrainedPoint {
  Vec3 point;  ///< In the unit cube.
  int row;     ///< Where the forward pass left its features.
};

/// The gradient of a batch's features.
struct FeatureGradients {
  const TrainedPoint* points = nullptr;  ///< [count]
  const __half2* pairs = nullptr;        ///< [count × stride]
  int stride = 0;
  const int* count = nullptr;  ///< In device memory; no more than `capacity` are used.
  int capacity = 0;
};

/// Adds the features' gradient to `d_table`.
void scatter(Queue& queue, const GridView& grid, const FeatureGradients& gradients,
             __half* d_table);
/// Carries it back to the points.
void point_gradients(Queue& queue, const GridView& grid, const FeatureGradients& gradients,
                     Vec3* d_points);

/// The share of an interpolation that comes from the four corners on one `side` in x.
template <int kPairs>
__device__ void gather_side(const GridView& grid, const GridLevel& level, Vec3 point, int side,
                            __half2* sums) {
  struct alignas(4 * kPairs) Entry {
    std::uint32_t pair[kPairs];
  };
  const GridCell cell(level, point);
#pragma unroll
  for (int face = 0; face < 4; ++face) {
    const std::uint32_t corner = 2 * face | side;
    const Entry entry = reinterpret_cast<const Entry*>(grid.table)[cell.entry(level, corner)];
    const __half2 weight = __float2half2_rn(cell.weight(corner));
#pragma unroll
    for (int i = 0; i < kPairs; ++i) {
      sums[i] = __hfma2(weight, bit_cast<__half2>(entry.pair[i]), sums[i]);
    }
  }
}

/// Features 4·`quarter` to 4·`quarter` + 3 of a point. Two adjacent lanes call this together, for
/// the same point and adjacent quarters: each gathers its side for both, and they swap.
template <int kFeatures>
__device__ Half4 gather_quarter(const GridView& grid, Vec3 point, int quarter) {
  constexpr int kPairs = kFeatures / 2;
  const int side = lane_index() % 2;
  __half2 sums[4] = {};
#pragma unroll
  for (int i = 0; i < 4 / kPairs; ++i) {
    const int level = quarter / 2 * (8 / kFeatures) + i;
    gather_side<kPairs>(grid, grid.levels[level], point, side, sums + i * kPairs);
  }
  const auto complete = [&](int pair) {
    const __half2 own = side == 0 ? sums[pair] : sums[2 + pair];
    const __half2 other = side == 0 ? sums[2 + pair] : sums[pair];
    const __half2 sum = __hadd2(own, __shfl_xor_sync(kAllLanes, other, 1));
    return 2 * quarter + pair < grid.level_count * kPairs ? sum : __float2half2_rn(0);
  };
  return {complete(0), complete(1)};
}

/// The features of a warp's 32 points, a row for each lane.
template <int kColumns>
__device__ Tiles<2, kColumns> gather(const GridView& grid, Vec3 own_point) {
  Vec3 points[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) points[i] = from_lane(own_point, lane_row(i));

  Tiles<2, kColumns> features;
#pragma unroll(kColumns <= 2 ? kColumns : 1)  // Unrolling more costs only compile time.
  for (int column = 0; column < kColumns; ++column) {
    const int quarter = 4 * column + lane_quarter();
    const auto fill = [&](auto gather_one) {
#pragma unroll
      for (int i = 0; i < 4; ++i) features.at[i / 2][column].set_row(i % 2, gather_one(points[i]));
    };
    if (column * kTileSide >= grid.level_count * grid.features) continue;
    if (grid.features == 4) {
      fill([&](Vec3 point) { return gather_quarter<4>(grid, point, quarter); });
    } else {
      fill([&](Vec3 point) { return gather_quarter<2>(grid, point, quarter); });
    }
  }
  return features;
}

}  // namespace hashlight::cuda
