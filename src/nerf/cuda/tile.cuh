// 16×16 matrices spread over a warp's registers, and their products on tensor cores.
//
// Lane 4g + q holds columns 4q to 4q + 3 of rows g and g + 8. The hardware numbers those columns
// 2q, 2q + 1, 2q + 8 and 2q + 9, but a product does not care how its inner index is numbered, and
// weights are stored with their rows in the same order as their columns. So a layer's output is the
// next one's input without leaving its registers, and a lane holds a whole grid entry.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>

#include "device/cuda/warp.cuh"
#include "hashlight/vec.h"

namespace hashlight::cuda {

inline constexpr int kTileSide = 16;
inline constexpr int kTileValues = kTileSide * kTileSide;

/// Four neighbouring values of a row.
struct alignas(8) Half4 {
  __half2 low, high;

  __device__ static Half4 of(float a, float b, float c, float d) {
    return {__floats2half2_rn(a, b), __floats2half2_rn(c, d)};
  }
};

/// One lane's part of a tile, as pairs of halves in the order of `mma`'s A operand.
struct alignas(16) Tile {
  std::uint32_t pair[4] = {};

  /// `half` is 0 for the lane's upper row and 1 for its lower one.
  __device__ Half4 row(int half) const {
    return {bit_cast<__half2>(pair[half]), bit_cast<__half2>(pair[half + 2])};
  }
  __device__ void set_row(int half, Half4 values) {
    pair[half] = bit_cast<std::uint32_t>(values.low);
    pair[half + 2] = bit_cast<std::uint32_t>(values.high);
  }

  friend __device__ Tile operator+(Tile a, const Tile& b) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      a.set_row(half, {a.row(half).low + b.row(half).low, a.row(half).high + b.row(half).high});
    }
    return a;
  }
};

/// A tile of sums in single precision, its values in `Tile`'s order.
struct SumTile {
  float value[8] = {};
};

/// The row of a tile, and the quarter of its columns, that this lane holds.
__device__ inline int lane_row(int half) { return lane_index() / 4 + 8 * half; }
__device__ inline int lane_quarter() { return lane_index() % 4; }

/// Which lane holds a weight, and which of its eight values it is.
struct TilePlace {
  int lane, value;

  static TilePlace of_weight(int row, int column) {
    return {row / 4 * 8 + row % 2 * 4 + column / 4,
            column / 2 % 2 * 4 + row / 2 % 2 * 2 + column % 2};
  }
};

/// sum += a·bᵀ
__device__ inline void multiply_add(Tile& sum, const Tile& a, const Tile& b) {
#pragma unroll
  for (int n = 0; n < 2; ++n) {
    std::uint32_t* const out = sum.pair + 2 * n;
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, "
        "{%0,%1};"
        : "+r"(out[0]), "+r"(out[1])
        : "r"(a.pair[0]), "r"(a.pair[1]), "r"(a.pair[2]), "r"(a.pair[3]), "r"(b.pair[n]),
          "r"(b.pair[n + 2]));
#else
#pragma unroll
    for (int k = 0; k < 4; k += 2) {
      asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%4}, {%0,%1};"
          : "+r"(out[0]), "+r"(out[1])
          : "r"(a.pair[k]), "r"(a.pair[k + 1]), "r"(b.pair[n + k]));
    }
#endif
  }
}

/// sum += a·bᵀ
__device__ inline void multiply_add(SumTile& sum, const Tile& a, const Tile& b) {
#pragma unroll
  for (int n = 0; n < 2; ++n) {
    float* const out = sum.value + 4 * n;
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(out[0]), "+f"(out[1]), "+f"(out[2]), "+f"(out[3])
        : "r"(a.pair[0]), "r"(a.pair[1]), "r"(a.pair[2]), "r"(a.pair[3]), "r"(b.pair[n]),
          "r"(b.pair[n + 2]));
#else
#pragma unroll
    for (int k = 0; k < 4; k += 2) {
      asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
          "{%0,%1,%2,%3};"
          : "+f"(out[0]), "+f"(out[1]), "+f"(out[2]), "+f"(out[3])
          : "r"(a.pair[k]), "r"(a.pair[k + 1]), "r"(b.pair[n + k]));
    }
#endif
  }
}

/// A tile in shared memory, which any warp of the block can read transposed.
struct alignas(16) SharedTile {
  std::uint32_t quadrant[4][kWarp];

  __device__ void store(const Tile& tile) {
    // Transposing swaps the two quadrants off the diagonal.
    quadrant[0][lane_index()] = tile.pair[0];
    quadrant[1][lane_index()] = tile.pair[2];
    quadrant[2][lane_index()] = tile.pair[1];
    quadrant[3][lane_index()] = tile.pair[3];
  }

  __device__ Tile transposed() const {
    Tile tile;
    const auto row = static_cast<std::uint32_t>(__cvta_generic_to_shared(this)) + 16 * lane_index();
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(tile.pair[0]), "=r"(tile.pair[1]), "=r"(tile.pair[2]), "=r"(tile.pair[3])
                 : "r"(row)
                 : "memory");
    return tile;
  }
};

/// A matrix of tiles with a row for each sample.
template <int kRows, int kColumns>
struct Tiles {
  Tile at[kRows][kColumns];

  /// Calls `visit(tile, half, row, quarter)` for each of this lane's `Half4`s. `quarter` counts
  /// them along the row.
  template <typename Visit>
  __device__ void each_quarter(Visit visit) {
#pragma unroll
    for (int i = 0; i < 2 * kRows * kColumns; ++i) {
      const int down = i / 2 / kColumns;
      const int across = i / 2 % kColumns;
      visit(at[down][across], i % 2, down * kTileSide + lane_row(i % 2),
            4 * across + lane_quarter());
    }
  }

  /// Fills the matrix from `Half4 source(row, quarter)`.
  template <typename Source>
  __device__ static Tiles from(Source source) {
    Tiles tiles;
    tiles.each_quarter([&](Tile& tile, int half, int row, int quarter) {
      tile.set_row(half, source(row, quarter));
    });
    return tiles;
  }

  /// Hands the matrix to `sink(row, quarter, Half4)`.
  template <typename Sink>
  __device__ void to(Sink sink) {
    each_quarter(
        [&](Tile& tile, int half, int row, int quarter) { sink(row, quarter, tile.row(half)); });
  }
};

}  // namespace hashlight::cuda
