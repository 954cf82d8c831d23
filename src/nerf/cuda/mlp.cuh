// An MLP's forward pass, in a warp's registers.
#pragma once

#include "nerf/cuda/shape.cuh"

namespace hashlight::cuda {

/// x·Wᵀ. `matrix` is [kOutputs][kInputs][lane].
template <int kOutputs, int kRows, int kInputs>
__device__ Tiles<kRows, kOutputs> multiply(const Tiles<kRows, kInputs>& x, const Tile* matrix) {
  Tiles<kRows, kOutputs> y;
#pragma unroll
  for (int input = 0; input < kInputs; ++input) {
#pragma unroll
    for (int output = 0; output < kOutputs; ++output) {
      const Tile weights = matrix[(output * kInputs + input) * kWarp + lane_index()];
#pragma unroll
      for (int row = 0; row < kRows; ++row)
        multiply_add(y.at[row][output], x.at[row][input], weights);
    }
  }
  return y;
}

/// `values` where `gate` is positive, and zero elsewhere.
template <int kRows, int kColumns>
__device__ Tiles<kRows, kColumns> where_positive(const Tiles<kRows, kColumns>& gate,
                                                 Tiles<kRows, kColumns> values) {
#pragma unroll
  for (int i = 0; i < 4 * kRows * kColumns; ++i) {
    const auto pair = [&](auto& tiles) -> auto& {
      return tiles.at[i / 4 / kColumns][i / 4 % kColumns].pair[i % 4];
    };
    pair(values) &= __hgt2_mask(bit_cast<__half2>(pair(gate)), __float2half2_rn(0));
  }
  return values;
}

template <int kRows, int kColumns>
__device__ Tiles<kRows, kColumns> relu(Tiles<kRows, kColumns> x) {
#if __CUDA_ARCH__ >= 800
#pragma unroll
  for (int i = 0; i < 4 * kRows * kColumns; ++i) {
    std::uint32_t& pair = x.at[i / 4 / kColumns][i / 4 % kColumns].pair[i % 4];
    pair = bit_cast<std::uint32_t>(__hmax2(bit_cast<__half2>(pair), __float2half2_rn(0)));
  }
  return x;
#else
  return where_positive(x, x);
#endif
}

template <typename Mlp>
__device__ const Tile* matrix_of(const Tile* weights, int matrix) {
  return weights + Mlp::slots().start_of(matrix) * kWarp;
}

struct IgnoreLayer {
  template <typename Layer>
  __device__ void operator()(int /*index*/, const Layer& /*layer*/) const {}
};

/// Runs an MLP with `depth` hidden layers, and shows each of those to `observe(index, layer)`.
template <typename Mlp, int kRows, typename Observe = IgnoreLayer>
__device__ Tiles<kRows, 1> mlp_forward(const Tiles<kRows, Mlp::kInputs>& input, const Tile* weights,
                                       int depth, Observe observe = {}) {
  auto hidden = relu(multiply<Mlp::kWidth>(input, matrix_of<Mlp>(weights, 0)));
  observe(0, hidden);
#pragma unroll
  for (int layer = 1; layer < Mlp::kDepth; ++layer) {
    if (layer < depth) {
      hidden = relu(multiply<Mlp::kWidth>(hidden, matrix_of<Mlp>(weights, layer)));
      observe(layer, hidden);
    }
  }
  return multiply<1>(hidden, matrix_of<Mlp>(weights, Mlp::kDepth));
}

}  // namespace hashlight::cuda
