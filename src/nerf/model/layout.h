#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hashlight/nerf_network.h"
#include "math/harmonics.h"
#include "nerf/model/config.h"
#include "nerf/model/grid.h"
#include "train/photo_terms.h"

namespace hashlight {

inline constexpr int kMatrixPadding = 16;   ///< Every matrix's sides are multiples of this.
inline constexpr int kDensityOutputs = 16;  ///< The first is the log density.
inline constexpr int kMaxHiddenLayers = 3;

/// The vertices along an axis of a level.
inline std::uint32_t grid_resolution(float scale) {
  return static_cast<std::uint32_t>(std::ceil(scale)) + 1;
}

/// Where each weight is in a model's one flat array, in instant-ngp's order: the density matrices,
/// the colour matrices, then the grid by level, entry and feature.
///
/// The density network reads the grid's features, padded with zeros. The colour network reads the
/// density outputs, then the view: the harmonics and the extra inputs, padded with ones. Hidden
/// layers end in a ReLU. The first three colour outputs are used.
struct NetworkLayout {
  /// `extent` is the side of the scene cube.
  NetworkLayout(const Config& config, int extent);

  std::vector<MatrixLayout> density, color;
  std::vector<GridLevel> levels;
  float per_level_scale = 1;
  int features = 0;  ///< In each grid entry.
  int extra_inputs = 0;
  std::size_t grid_offset = 0;  ///< Also the number of matrix weights.
  std::size_t size = 0;

  std::size_t grid_size() const { return size - grid_offset; }
  int grid_features() const { return static_cast<int>(levels.size()) * features; }
  /// The view's length, padding included.
  int view_size() const { return color.front().inputs - kDensityOutputs; }
};

/// Small random grid features, and matrices of twice Glorot's scale, which learn colours sooner.
std::vector<float> initial_weights(const NetworkLayout& layout, std::uint32_t seed);

}  // namespace hashlight
