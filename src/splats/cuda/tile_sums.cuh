// `TileSums` on the tensor cores. Summing over a warp with shuffles would cost more than all the
// rest of the backward pass.
#pragma once

#include <cuda_fp16.h>

#include "device/cuda/warp.cuh"
#include "splats/model/blend.h"

namespace hashlight::splats::gpu {

/// Multiplies a matrix of shares, with a row a footprint, by one of factors, with a row a pixel.
/// Each lane has two pixels. Both matrices are in half precision, which holds the places of pixels
/// exactly, and the sums are in single. All lanes of a block's only warp make each call.
class TileSummer {
 public:
  static constexpr int kRows = 16;

  struct Shared {
    /// Two lanes' shares an item. The padding spreads the rows over the banks.
    uint4 shares[kRows][cuda::kWarp / 2 + 4];
  };

  __device__ TileSummer(Shared& shared, const TileSums& left, const TileSums& right)
      : shared_(shared) {
    struct Values {
      float at[2 * TileSums::kHalf];
    };
    const auto a = cuda::bit_cast<Values>(left), b = cuda::bit_cast<Values>(right);
    auto* const factors = reinterpret_cast<unsigned(*)[2 * TileSums::kHalf + 1]>(shared.shares);
#pragma unroll
    for (int n = 0; n < 2 * TileSums::kHalf; ++n) {
      factors[cuda::lane_index()][n] = pack(a.at[n], b.at[n]);
    }
    __syncwarp();
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
      const unsigned* const own = factors[2 * item(step / 2) + step % 2];
      places_[step] = group() < TileSums::kHalf ? own[group()] : 0;
      lights_[step] = group() < kStrainColumn ? own[TileSums::kHalf + group()] : 0;
    }
    __syncwarp();
  }

  __device__ void set(int row, Share left, Share right) {
    reinterpret_cast<uint2*>(shared_.shares[row])[cuda::lane_index()] = {
        pack(left.weight, right.weight), pack(left.d_log_alpha, right.d_log_alpha)};
  }

  /// Writes the sums of each row to shared memory. Those of a row that was not set mean nothing.
  __device__ void sum(TileSums* sums) const {
    constexpr unsigned kWithoutSigns = 0x7fff7fff;
    const unsigned ones = group() == kStrainColumn ? pack(1, 1) : 0;
    float4 by_place{}, by_light{};
    const auto add = [&](int step, uint2 upper, uint2 lower) {
      multiply_add(upper.y, lower.y, places_[step], by_place);
      multiply_add(upper.x, lower.x, lights_[step], by_light);
      multiply_add(upper.y & kWithoutSigns, lower.y & kWithoutSigns, ones, by_light);
    };
    __syncwarp();
#pragma unroll
    for (int part = 0; part < kSteps / 2; ++part) {
      const uint4 upper = shared_.shares[group()][item(part)];
      const uint4 lower = shared_.shares[group() + kRows / 2][item(part)];
      add(2 * part, {upper.x, upper.y}, {lower.x, lower.y});
      add(2 * part + 1, {upper.z, upper.w}, {lower.z, lower.w});
    }
    if (constexpr int kPairs = TileSums::kHalf / 2; member() < kPairs) {
      auto* const upper = reinterpret_cast<float2*>(sums + group()) + member();
      auto* const lower = reinterpret_cast<float2*>(sums + group() + kRows / 2) + member();
      upper[0] = {by_place.x, by_place.y};
      lower[0] = {by_place.z, by_place.w};
      upper[kPairs] = {by_light.x, by_light.y};
      lower[kPairs] = {by_light.z, by_light.w};
    }
    __syncwarp();
  }

 private:
  static constexpr int kSteps = 8;  ///< Of eight pixels each.
  static constexpr int kStrainColumn = TileSums::kHalf - 1;

  // The instruction deals its matrices to eight groups of four lanes.
  __device__ static int group() { return cuda::lane_index() / 4; }
  __device__ static int member() { return cuda::lane_index() % 4; }
  __device__ static int item(int part) { return 4 * part + member(); }

  __device__ static unsigned pack(float low, float high) {
    return cuda::bit_cast<unsigned>(__floats2half2_rn(low, high));
  }
  __device__ static void multiply_add(unsigned upper, unsigned lower, unsigned factors,
                                      float4& sums) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%0,%1,%2,%3};"
        : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
        : "r"(upper), "r"(lower), "r"(factors));
  }

  Shared& shared_;
  unsigned places_[kSteps], lights_[kSteps];
};

}  // namespace hashlight::splats::gpu
