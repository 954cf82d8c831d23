#include "nerf/cuda/encoding.cuh"

namespace hashlight::cuda {
namespace {

constexpr int kScatterRun = 16;  ///< Consecutive samples that a warp walks through.
constexpr int kPairsPerWarp = kWarp / 2;

/// `atomicAdd` would wait for the old value.
__device__ void add_pair(__half2* address, __half2 value) {
  asm volatile("red.global.add.noftz.f16x2 [%0], %1;" ::"l"(__cvta_generic_to_global(address)),
               "r"(bit_cast<std::uint32_t>(value)));
}

/// A lane serves one side of one feature pair. Consecutive samples mostly lie along a ray, so it
/// sums their gradients for as long as they stay in one cell, and only then issues atomics.
__global__ void __launch_bounds__(128)
    scatter_kernel(const __grid_constant__ GridView grid, FeatureGradients gradients,
                   __half2* d_table) {
  const int first = thread_index() / kWarp * kScatterRun;
  const int end = lesser(first + kScatterRun, lesser(*gradients.count, gradients.capacity));
  const int pair = static_cast<int>(blockIdx.y) * kPairsPerWarp + lane_index() / 2;
  const int entry_pairs = grid.features / 2;
  if (first >= end || pair >= grid.level_count * entry_pairs) return;

  const GridLevel level = grid.levels[pair / entry_pairs];
  const std::uint32_t side = lane_index() % 2;
  d_table += pair % entry_pairs;

  GridCell current(level, gradients.points[first].point);
  __half2 sums[4] = {};
  const auto flush = [&] {
#pragma unroll
    for (int face = 0; face < 4; ++face) {
      add_pair(d_table + current.entry(level, 2 * face | side) * entry_pairs, sums[face]);
      sums[face] = __float2half2_rn(0);
    }
  };
#pragma unroll 4
  for (int sample = first; sample < end; ++sample) {
    const auto point =
        bit_cast<TrainedPoint>(__ldg(reinterpret_cast<const float4*>(gradients.points + sample)));
    const __half2 gradient = __ldg(gradients.pairs + sample * gradients.stride + pair);
    const GridCell cell(level, point.point);
    if (!(cell.first == current.first)) flush();
    current = cell;
#pragma unroll
    for (int face = 0; face < 4; ++face) {
      sums[face] = __hfma2(__float2half2_rn(cell.weight(2 * face | side)), gradient, sums[face]);
    }
  }
  flush();
}

__global__ void point_gradient_kernel(const __grid_constant__ GridView grid,
                                      FeatureGradients gradients, Vec3* d_points) {
  const int sample = thread_index();
  if (sample >= lesser(*gradients.count, gradients.capacity)) return;
  const auto* table = reinterpret_cast<const __half2*>(grid.table);
  const int entry_pairs = grid.features / 2;
  Vec3 sum;
  for (int pair = 0; pair < grid.level_count * entry_pairs; ++pair) {
    const GridLevel& level = grid.levels[pair / entry_pairs];
    const GridCell cell(level, gradients.points[sample].point);
    const float2 gradient = __half22float2(gradients.pairs[sample * gradients.stride + pair]);
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      const float2 value =
          __half22float2(table[cell.entry(level, corner) * entry_pairs + pair % entry_pairs]);
      sum += cell.weight_gradient(level, corner) * (value.x * gradient.x + value.y * gradient.y);
    }
  }
  d_points[sample] = sum;
}

}  // namespace

void scatter(Queue& queue, const GridView& grid, const FeatureGradients& gradients,
             __half* d_table) {
  LaunchSize size = threads_for(divide_up(gradients.capacity, kScatterRun) * kWarp, 128);
  size.blocks.y = divide_up(grid.level_count * grid.features / 2, kPairsPerWarp);
  queue.launch("scatter", scatter_kernel, size, grid, gradients,
               reinterpret_cast<__half2*>(d_table));
}

void point_gradients(Queue& queue, const GridView& grid, const FeatureGradients& gradients,
                     Vec3* d_points) {
  queue.launch("point gradients", point_gradient_kernel, threads_for(gradients.capacity), grid,
               gradients, d_points);
}

}  // namespace hashlight::cuda
