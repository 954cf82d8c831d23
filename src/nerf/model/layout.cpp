#include "nerf/model/layout.h"

#include <cmath>

#include "core/fail.h"
#include "device/parallel.h"
#include "math/random.h"

namespace hashlight {
namespace {

constexpr std::uint64_t kMaxGridValues = 1U << 30;

// Level sizes must match tiny-cuda-nn's, and some sit on a rounding edge. So each step is rounded
// to float32 as it is there, but from a double result, which no maths library gets wrong.
float rounded(double value) { return static_cast<float>(value); }

float derive_per_level_scale(const GridConfig& grid, int extent) {
  if (grid.per_level_scale) return *grid.per_level_scale;
  if (grid.levels == 1) return 1;
  const float ratio =
      rounded(1.0 * grid.finest_resolution * grid.side(extent) / grid.base_resolution);
  if (ratio < 1) return 1;  // A strong contraction must not make the levels ever coarser.
  const float log_ratio = rounded(std::log(double{ratio}));
  return rounded(std::exp(double{log_ratio / static_cast<float>(grid.levels - 1)}));
}

float level_scale(const GridConfig& grid, float per_level_scale, int level) {
  const float exponent = static_cast<float>(level) * rounded(std::log2(double{per_level_scale}));
  const float growth = rounded(std::exp2(double{exponent}));
  return rounded(double{growth} * grid.base_resolution) - 1;
}

std::vector<GridLevel> lay_out_levels(const GridConfig& grid, float per_level_scale) {
  std::vector<GridLevel> levels;
  std::uint64_t offset = 0;
  for (int index = 0; index < grid.levels; ++index) {
    const float scale = level_scale(grid, per_level_scale, index);
    if (!(scale < 0x1p21F)) {
      fail("encoding: level {} has over 2^21 cells a side; lower per_level_scale or n_levels",
           index);
    }
    const std::uint32_t side = grid_resolution(scale);
    const std::uint64_t vertices = std::uint64_t{side} * side * side;
    std::uint64_t size = round_up<std::uint64_t>(vertices, 8);
    if (!grid.dense) size = lesser(size, std::uint64_t{1} << grid.log2_table_size);
    if (offset + size > kMaxGridValues / grid.features) {
      fail("encoding: the grid has over 2^30 values; lower its resolution or log2_hashmap_size");
    }
    const bool hashed = vertices > size;
    levels.push_back({.scale = scale,
                      .offset = static_cast<std::uint32_t>(offset),
                      .size = static_cast<std::uint32_t>(size),
                      .y_factor = hashed ? 2654435761U : side,
                      .z_factor = hashed ? 805459861U : side * side,
                      .hashed = hashed});
    offset += size;
  }
  return levels;
}

/// Places an MLP's matrices at `offset`, and moves that past them.
std::vector<MatrixLayout> lay_out_mlp(const MlpConfig& mlp, int inputs, std::size_t& offset) {
  std::vector<MatrixLayout> matrices;
  inputs = round_up(inputs, kMatrixPadding);
  for (int layer = 0; layer <= mlp.hidden_layers; ++layer) {
    const int outputs = layer < mlp.hidden_layers ? mlp.width : kMatrixPadding;
    matrices.push_back({outputs, inputs, offset});
    offset += static_cast<std::size_t>(outputs) * inputs;
    inputs = outputs;
  }
  return matrices;
}

}  // namespace

NetworkLayout::NetworkLayout(const Config& config, int extent)
    : per_level_scale(derive_per_level_scale(config.grid, extent)),
      features(config.grid.features),
      extra_inputs(config.extra_inputs) {
  levels = lay_out_levels(config.grid, per_level_scale);
  density = lay_out_mlp(config.density, grid_features(), grid_offset);
  color = lay_out_mlp(config.color, kDensityOutputs + kHarmonics + extra_inputs, grid_offset);
  size = grid_offset + std::size_t{levels.back().offset + levels.back().size} * features;
}

std::vector<float> initial_weights(const NetworkLayout& layout, std::uint32_t seed) {
  std::vector<float> weights = large_vector<float>(layout.size);
  const auto fill = [&](std::size_t first, std::size_t count, float bound) {
    parallel_for(count, 1 << 16, [&](std::size_t place) {
      const std::size_t i = first + place;
      weights[i] = bound * (2 * Random(seed, static_cast<std::uint32_t>(i)).uniform() - 1);
    });
  };
  for (const auto* mlp : {&layout.density, &layout.color}) {
    for (const MatrixLayout& matrix : *mlp) {
      fill(matrix.offset, static_cast<std::size_t>(matrix.outputs) * matrix.inputs,
           std::sqrt(24.0F / static_cast<float>(matrix.outputs + matrix.inputs)));
    }
  }
  fill(layout.grid_offset, layout.grid_size(), 1e-4F);
  return weights;
}

}  // namespace hashlight
