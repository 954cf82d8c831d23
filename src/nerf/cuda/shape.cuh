// The network shapes that kernels are compiled for. A model runs on the smallest that holds it,
// its matrices padded with zeros, which changes no result.
#pragma once

#include <cstdint>

#include "nerf/cuda/tile.cuh"
#include "nerf/model/layout.h"

namespace hashlight::cuda {

/// Where an MLP's matrices are among all weight tiles. Sizes are in tiles too. Matrix 0 reads the
/// input and matrix `depth` writes the output; a shallower MLP leaves out some before that.
struct MlpSlots {
  int first, inputs, width, depth;

  HL_HOST_DEVICE constexpr int inputs_of(int matrix) const { return matrix == 0 ? inputs : width; }
  HL_HOST_DEVICE constexpr int outputs_of(int matrix) const { return matrix == depth ? 1 : width; }
  HL_HOST_DEVICE constexpr int start_of(int matrix) const {
    return matrix == 0 ? first : first + width * inputs + (matrix - 1) * width * width;
  }
  HL_HOST_DEVICE constexpr int end() const { return start_of(depth) + width; }
};

template <int kFirst, int kIn, int kWide, int kDeep>
struct MlpShape {
  static constexpr int kInputs = kIn, kWidth = kWide, kDepth = kDeep;
  HL_HOST_DEVICE static constexpr MlpSlots slots() { return {kFirst, kInputs, kWidth, kDepth}; }
};

/// With `kExactly`, the depths are the model's own rather than upper bounds, so that loops over
/// layers have no branches.
template <int kWidth, int kDensityDepth, int kColorDepth, int kFeatures, int kView, bool kExactly>
struct NetworkShape {
  static constexpr int kFeatureTiles = kFeatures / kTileSide;
  static constexpr int kViewTiles = kView / kTileSide;
  static constexpr bool kExact = kExactly;
  using Density = MlpShape<0, kFeatureTiles, kWidth / kTileSide, kDensityDepth>;
  using Color = MlpShape<Density::slots().end(), 1 + kViewTiles, kWidth / kTileSide, kColorDepth>;
  static constexpr int kWeightTiles = Color::slots().end();

  static bool holds(const NetworkLayout& layout) {
    const auto fits = [](const std::vector<MatrixLayout>& mlp, MlpSlots slots) {
      const int depth = static_cast<int>(mlp.size()) - 1;
      return mlp[0].inputs <= slots.inputs * kTileSide && mlp[0].outputs <= kWidth &&
             (kExact ? depth == slots.depth : depth <= slots.depth);
    };
    return fits(layout.density, Density::slots()) && fits(layout.color, Color::slots());
  }
};

template <int kWidth>
using AnyShapeOfWidth = NetworkShape<kWidth, kMaxHiddenLayers, kMaxHiddenLayers, kMaxGridFeatures,
                                     kHarmonics + kMaxExtraInputs, false>;
using DefaultShape = NetworkShape<64, 1, 2, 32, kHarmonics, true>;

/// Calls `use` with a value of the shape that `layout` runs on.
template <typename Use>
void with_shape(const NetworkLayout& layout, Use use) {
  if (DefaultShape::holds(layout)) {
    use(DefaultShape{});
  } else if (AnyShapeOfWidth<64>::holds(layout)) {
    use(AnyShapeOfWidth<64>{});
  } else {
    use(AnyShapeOfWidth<128>{});
  }
}

}  // namespace hashlight::cuda
