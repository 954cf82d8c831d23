// The whole network inside a kernel: hash grid and both MLPs, without touching global memory in
// between. Every kernel that needs the network is built on this.
#pragma once

#include "nerf/cuda/encoding.cuh"
#include "nerf/cuda/mlp.cuh"
#include "nerf/model/composite.h"

namespace hashlight::cuda {

inline constexpr int kFieldThreads = 256;
inline constexpr int kFieldWarps = kFieldThreads / kWarp;

/// A set of weights, as kernels take it.
struct NetworkView {
  GridView grid;
  const Tile* matrices = nullptr;  ///< [weight tile][lane]
  int density_depth = 0, color_depth = 0;
  bool hdr = false;

  const float* extra = nullptr;  ///< [sample × extra_stride + input]
  int extra_stride = 0;          ///< 0 if all samples share their extra inputs.
  int extra_inputs = 0;
};

/// Blocks to keep on a multiprocessor, which bounds a kernel's registers.
template <typename Shape>
inline constexpr int kFieldBlocks = Shape::Color::kWidth <= 4 ? 2 : 1;

template <typename Shape>
__device__ int density_depth(const NetworkView& network) {
  return Shape::kExact ? Shape::Density::kDepth : network.density_depth;
}
template <typename Shape>
__device__ int color_depth(const NetworkView& network) {
  return Shape::kExact ? Shape::Color::kDepth : network.color_depth;
}

struct PackedHarmonics {
  Half4 quarter[kHarmonics / 4];

  __device__ static PackedHarmonics of(Vec3 direction) {
    float y[kHarmonics];
    harmonics(direction.x, direction.y, direction.z, y);
    return {Half4::of(y[0], y[1], y[2], y[3]), Half4::of(y[4], y[5], y[6], y[7]),
            Half4::of(y[8], y[9], y[10], y[11]), Half4::of(y[12], y[13], y[14], y[15])};
  }
};

/// The colour network's input. `sample_of(row)` locates a row's extra inputs; all lanes call it
/// together.
template <typename Shape, int kRows, typename SampleOf>
__device__ auto color_inputs(const NetworkView& network, const Tiles<kRows, 1>& densities,
                             const Tiles<kRows, 1>& harmonics, SampleOf sample_of) {
  Tiles<kRows, 1> extras;
  if constexpr (Shape::kViewTiles > 1) {
    extras = Tiles<kRows, 1>::from([&](int row, int quarter) {
      const float* const values = network.extra + sample_of(row) * network.extra_stride;
      const auto extra = [&](int i) {
        const int input = 4 * quarter + i;
        return input < network.extra_inputs ? values[input] : 1;
      };
      return Half4::of(extra(0), extra(1), extra(2), extra(3));
    });
  }
  Tiles<kRows, 1 + Shape::kViewTiles> inputs;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    inputs.at[row][0] = densities.at[row][0];
    inputs.at[row][1] = harmonics.at[row][0];
    if constexpr (Shape::kViewTiles > 1) inputs.at[row][2] = extras.at[row][0];
  }
  return inputs;
}

/// A warp's access to the network. Lane i owns sample i, and all lanes make each call together.
template <typename Shape>
class Field {
 public:
  using Features = Tiles<2, Shape::kFeatureTiles>;
  using Outputs = Tiles<2, 1>;

  /// All threads of the block construct theirs together.
  __device__ explicit Field(const NetworkView& network)
      : network_(network), matrices_(network.matrices) {
    if constexpr (Shape::kExact) {
      // Grid reads would keep evicting the matrices from the cache.
      __shared__ uint4 copy[Shape::kWeightTiles * kWarp];
      for (int i = threadIdx.x; i < Shape::kWeightTiles * kWarp; i += kFieldThreads) {
        copy[i] = reinterpret_cast<const uint4*>(network.matrices)[i];
      }
      matrices_ = reinterpret_cast<const Tile*>(copy);
    }
    harmonics_of(lane_index()) = {};
    __syncthreads();
  }

  /// Sets the direction of this lane's samples from now on. A lane may call this on its own.
  __device__ void set_direction(Vec3 direction) const {
    harmonics_of(lane_index()) = PackedHarmonics::of(direction);
  }

  __device__ Features encode(Vec3 point) const {
    return gather<Shape::kFeatureTiles>(network_.grid, point);
  }

  template <typename Observe = IgnoreLayer>
  __device__ Outputs density(const Features& features, Observe observe = {}) const {
    return mlp_forward<typename Shape::Density>(features, matrices_, density_depth<Shape>(network_),
                                                observe);
  }

  /// `sample_of(row)` locates a row's extra inputs.
  template <typename SampleOf, typename Observe = IgnoreLayer>
  __device__ Outputs color(const Outputs& densities, SampleOf sample_of,
                           Observe observe = {}) const {
    __syncwarp();
    const auto harmonics =
        Outputs::from([](int row, int quarter) { return harmonics_of(row).quarter[quarter]; });
    __syncwarp();
    return mlp_forward<typename Shape::Color>(
        color_inputs<Shape>(network_, densities, harmonics, sample_of), matrices_,
        color_depth<Shape>(network_), observe);
  }

  /// The network's answer for this lane's sample.
  template <typename SampleOf>
  __device__ RawSample evaluate(const Features& features, SampleOf sample_of) const {
    const Outputs densities = density(features);
    const Outputs colors = color(densities, sample_of);
    const Half4 own = own_row([&](int tile, int half) {
      const Half4 rgb = colors.at[tile][0].row(half);
      return Half4{rgb.low, __lows2half2(rgb.high, densities.at[tile][0].row(half).low)};
    });
    return {{__low2float(own.low), __high2float(own.low), __low2float(own.high)},
            __high2float(own.high)};
  }

  __device__ float log_density(const Features& features) const {
    const Outputs densities = density(features);
    return __low2float(
        own_row([&](int tile, int half) { return densities.at[tile][0].row(half).low; }));
  }

 private:
  __device__ static PackedHarmonics& harmonics_of(int row) {
    __shared__ PackedHarmonics rows[kFieldWarps][kWarp];
    return rows[warp_index()][row];
  }

  /// Fetches `first_quarter(tile, half)` from the lane that holds the start of this lane's row.
  template <typename FirstQuarter>
  __device__ static auto own_row(FirstQuarter first_quarter) {
    const int holder = lane_index() % 8 * 4;
    auto own = from_lane(first_quarter(0, 0), holder);
#pragma unroll
    for (int i = 1; i < 4; ++i) {
      const auto value = from_lane(first_quarter(i / 2, i % 2), holder);
      if (lane_index() / 8 == i) own = value;
    }
    return own;
  }

  const NetworkView& network_;
  const Tile* matrices_;
};

}  // namespace hashlight::cuda
