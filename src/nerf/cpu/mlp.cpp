#include "nerf/cpu/mlp.h"

#include "device/simd.h"

namespace hashlight::cpu {
namespace {

// Each kernel keeps kRowTile × kTileWidth vectors of sums in registers: enough to hide the latency
// of a multiply-add, and few enough to leave x86's other registers for the operands.
constexpr int kTileWidth = 2;

/// A matrix, or its transpose.
struct MatrixView {
  const float* values;
  int rows, columns;
  std::ptrdiff_t row_stride, column_stride;

  float at(int row, int column) const { return values[row * row_stride + column * column_stride]; }
  MatrixView transposed() const { return {values, columns, rows, column_stride, row_stride}; }
};

MatrixView matrix_of(const Layer& layer, const float* weights) {
  return {weights + layer.offset, layer.outputs, layer.inputs, layer.stride, 1};
}

template <int N, typename Emit>
void multiply_tile(const MatrixView& matrix, const Row* in, int row, int slot, const Emit& emit) {
  Floats<N> sums[kRowTile][kTileWidth]{};
  for (int k = 0; k < matrix.columns; ++k) {
    for (int r = 0; r < kRowTile; ++r) {
      const float weight = matrix.at(row + r, k);
      for (int c = 0; c < kTileWidth; ++c) sums[r][c] += load<N>(&in[k][slot + c * N]) * weight;
    }
  }
#pragma GCC unroll 4
  for (int r = 0; r < kRowTile; ++r) {
    for (int c = 0; c < kTileWidth; ++c) emit(row + r, slot + c * N, sums[r][c]);
  }
}

/// Calls `emit(row, slot, vector)` for each vector of `matrix` × `in`.
template <int N, typename Emit>
void multiply(const MatrixView matrix, const Row* in, const Emit emit) {
  for (int row = 0; row < matrix.rows; row += kRowTile) {
    for (int slot = 0; slot < kBlockSize; slot += kTileWidth * N) {
      multiply_tile<N>(matrix, in, row, slot, emit);
    }
  }
}

/// The sum of the lanes of each of four vectors.
template <int N>
Floats<4> lane_sums(const Floats<N> (&vectors)[4]) {
  const auto fold = [](Floats<N> v) {
    Floats<4> sum{v[0], v[1], v[2], v[3]};
    if constexpr (N == 8) sum += Floats<4>{v[4], v[5], v[6], v[7]};
    return sum;
  };
  const auto pair_sums = [](Floats<4> a, Floats<4> b) {
    return Floats<4>{a[0], a[2], b[0], b[2]} + Floats<4>{a[1], a[3], b[1], b[3]};
  };
  return pair_sums(pair_sums(fold(vectors[0]), fold(vectors[1])),
                   pair_sums(fold(vectors[2]), fold(vectors[3])));
}

/// Adds the dot products of `kTileWidth` rows of `d_out` with `kRowTile` rows of `in`.
template <int N>
void add_gradient_tile(const Row* d_out, const Row* in, float* d_matrix, std::ptrdiff_t stride) {
  Floats<N> sums[kTileWidth][kRowTile]{};
  for (int slot = 0; slot < kBlockSize; slot += N) {
    for (int i = 0; i < kRowTile; ++i) {
      const Floats<N> input = load<N>(&in[i][slot]);
      for (int o = 0; o < kTileWidth; ++o) sums[o][i] += load<N>(&d_out[o][slot]) * input;
    }
  }
#pragma GCC unroll 2
  for (int o = 0; o < kTileWidth; ++o) add_to<4>(d_matrix + o * stride, lane_sums<N>(sums[o]));
}

template <int N>
void forward(const Layer layer, const float* weights, Row* rows) {
  Row* const out = rows + layer.out_row;
  multiply<N>(matrix_of(layer, weights), rows + layer.in_row, [=](int row, int slot, Floats<N> y) {
    if (layer.rectified_output) y = y > 0 ? y : Floats<N>{};
    store(&out[row][slot], y);
  });
}

template <int N>
void backward(const Layer layer, const float* weights, const Row* rows, Row* d_rows,
              float* d_weights) {
  const Row* const in = rows + layer.in_row;
  const Row* const d_out = d_rows + layer.out_row;
  for (int o = 0; o < layer.outputs; o += kTileWidth) {
    float* const d_row = d_weights + layer.offset + std::ptrdiff_t{o} * layer.stride;
    for (int i = 0; i < layer.inputs; i += kRowTile) {
      add_gradient_tile<N>(d_out + o, in + i, d_row + i, layer.stride);
    }
  }

  Row* const d_in = d_rows + layer.in_row;
  multiply<N>(matrix_of(layer, weights).transposed(), d_out, [=](int row, int slot, Floats<N> d_x) {
    if (layer.rectified_input) d_x = load<N>(&in[row][slot]) > 0 ? d_x : Floats<N>{};
    store(&d_in[row][slot], d_x);
  });
}

}  // namespace

void layer_forward(const Layer& layer, const float* weights, Row* rows) {
  with_simd([&](auto lanes) { forward<lanes>(layer, weights, rows); });
}

void layer_backward(const Layer& layer, const float* weights, const Row* rows, Row* d_rows,
                    float* d_weights) {
  with_simd([&](auto lanes) { backward<lanes>(layer, weights, rows, d_rows, d_weights); });
}

}  // namespace hashlight::cpu
