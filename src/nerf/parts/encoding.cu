// A thread serves one feature of one point. Neighbouring lanes then share an entry's memory sector,
// and a warp reads and writes the features in one piece.
#include "nerf/parts/encoding.cuh"

#include <algorithm>

namespace hashlight::cuda {
namespace {

struct GridAtPoints {
  GridAtPoints(const NetworkLayout& layout, const GridPass& pass)
      : table(pass.table),
        points(pass.points.data()),
        count(pass.points.size()),
        features(layout.features),
        width(layout.grid_features()) {
    std::ranges::copy(layout.levels, levels);
  }

  /// Calls `visit(parameter, cell, level, corner)` for the eight that make one of a point's
  /// features.
  template <typename Visit>
  __device__ void each_corner(Vec3 point, int column, Visit visit) const {
    const GridLevel level = levels[column / features];
    const GridCell cell(level, point);
#pragma unroll
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      visit(cell.entry(level, corner) * features + column % features, cell, level, corner);
    }
  }

  const float* table;
  const Vec3* points;
  std::size_t count;
  int features, width;
  GridLevel levels[kMaxGridLevels];
};

__global__ void encode_kernel(const __grid_constant__ GridAtPoints grid, float* features) {
  const Place place(grid.width);
  if (place.sample >= grid.count) return;
  const Vec3 point = grid.points[place.sample];
  float sum = NAN;
  if (is_in_unit_cube(point)) {
    sum = 0;
    grid.each_corner(point, place.column, [&](auto at, const GridCell& cell, auto, auto corner) {
      sum += __ldg(grid.table + at) * cell.weight(corner);
    });
  }
  features[place.index] = sum;
}

__global__ void table_gradient_kernel(const __grid_constant__ GridAtPoints grid,
                                      const float* d_features, float* d_table) {
  const Place place(grid.width);
  if (place.sample >= grid.count) return;
  const Vec3 point = grid.points[place.sample];
  const float gradient = d_features[place.index];
  if (gradient == 0 || !is_in_unit_cube(point)) return;
  grid.each_corner(point, place.column, [&](auto at, const GridCell& cell, auto, auto corner) {
    atomicAdd(d_table + at, gradient * cell.weight(corner));
  });
}

/// Here a thread serves a whole point.
__global__ void point_gradient_kernel(const __grid_constant__ GridAtPoints grid,
                                      const float* d_features, Vec3* d_points) {
  const std::size_t sample = Place(1).sample;
  if (sample >= grid.count) return;
  const Vec3 point = grid.points[sample];
  if (!is_in_unit_cube(point)) {
    d_points[sample] = {NAN, NAN, NAN};
    return;
  }
  Vec3 sum;
  for (int column = 0; column < grid.width; ++column) {
    const float gradient = d_features[sample * grid.width + column];
    grid.each_corner(point, column, [&](auto at, const GridCell& cell, auto level, auto corner) {
      sum += cell.weight_gradient(level, corner) * (__ldg(grid.table + at) * gradient);
    });
  }
  d_points[sample] = sum;
}

}  // namespace

void encode(Queue& queue, const NetworkLayout& layout, const GridPass& pass, float* features) {
  const GridAtPoints grid(layout, pass);
  queue.launch("encoding", encode_kernel, threads_for(grid.count * grid.width), grid, features);
}

void encode_backward(Queue& queue, const NetworkLayout& layout, const GridPass& pass,
                     const float* d_features, const HashGridGradients& gradients) {
  const GridAtPoints grid(layout, pass);
  if (!gradients.params.empty()) {
    queue.clear(gradients.params.data(), gradients.params.size());
    queue.launch("table gradients", table_gradient_kernel, threads_for(grid.count * grid.width),
                 grid, d_features, gradients.params.data());
  }
  if (!gradients.points.empty()) {
    queue.launch("point gradients", point_gradient_kernel, threads_for(grid.count), grid,
                 d_features, gradients.points.data());
  }
}

}  // namespace hashlight::cuda
