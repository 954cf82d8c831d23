// One pass over the weights that applies Adam, clears the gradient and moves the running average.
#include "math/random.h"
#include "nerf/cuda/weights.cuh"

namespace hashlight::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kRun = 8;  ///< Grid values a thread: 16 bytes of each array.

template <typename T>
struct alignas(16) Run {
  T at[kRun];
};

// Nothing else reads the moments, so they should not displace the weights from the cache.
__device__ Run<__nv_bfloat16> load_streaming(const __nv_bfloat16* values) {
  return bit_cast<Run<__nv_bfloat16>>(__ldcs(reinterpret_cast<const uint4*>(values)));
}
__device__ void store_streaming(__nv_bfloat16* values, const Run<__nv_bfloat16>& run) {
  __stcs(reinterpret_cast<uint4*>(values), bit_cast<uint4>(run));
}

/// Adds noise below the bits that a narrower type keeps. Truncating is then right on average.
template <int kDroppedBits>
__device__ float dithered(float value, std::uint32_t noise) {
  return __uint_as_float(float_bits(value) + (noise >> (32 - kDroppedBits)));
}

/// A sum that overflowed is dropped.
__device__ float unscaled(float gradient) {
  return isfinite(gradient) ? gradient * (1 / kGradientScale) : 0;
}

__device__ void update_matrix_weight(const UpdatePlan& plan, const MatrixArrays& arrays, int i) {
  float& gradient = arrays.gradients[arrays.places[i].gradient];
  const AdamState state = plan.matrices(
      {arrays.weights[i], arrays.first_moments[i], arrays.second_moments[i]}, unscaled(gradient));
  gradient = 0;
  arrays.weights[i] = state.weight;
  arrays.first_moments[i] = state.first;
  arrays.second_moments[i] = state.second;
  arrays.average[i] = mix(arrays.average[i], state.weight, plan.average_share);
  arrays.pack(i, state.weight);
}

__device__ void update_grid_run(const UpdatePlan& plan, const GridArrays& arrays, int first) {
  auto& stored_gradients = *reinterpret_cast<uint4*>(arrays.gradients + first);
  auto& stored_weights = *reinterpret_cast<uint4*>(arrays.weights + first);
  const uint4 bits = stored_gradients;
  const std::uint32_t pairs[] = {bits.x, bits.y, bits.z, bits.w};
  const auto nonzero = [](std::uint32_t halves) { return (halves & 0x7fff7fffU) != 0; };
  const bool touched = nonzero(bits.x | bits.y | bits.z | bits.w);
  if (!touched && plan.average_share == 0) return;

  auto weights = bit_cast<Run<__half>>(uint4(stored_weights));
  if (touched) {
    const auto gradients = bit_cast<Run<__half>>(bits);
    auto firsts = load_streaming(arrays.first_moments + first);
    auto seconds = load_streaming(arrays.second_moments + first);
    std::uint32_t noise = Random(plan.seed, first).bits();
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      noise = noise * 747796405U + 2891336453U;
      if (!nonzero(pairs[i / 2] | (arrays.features == 4 ? pairs[i / 2 ^ 1] : 0))) continue;
      const AdamState state =
          plan.grid({weights.at[i], firsts.at[i], seconds.at[i]}, unscaled(gradients.at[i]));
      weights.at[i] = __float2half_rz(dithered<13>(state.weight, noise));
      firsts.at[i] = __float2bfloat16_rn(state.first);
      seconds.at[i] =
          __ushort_as_bfloat16(float_bits(dithered<16>(state.second, noise << 13)) >> 16);
    }
    stored_gradients = {};
    stored_weights = bit_cast<uint4>(weights);
    store_streaming(arrays.first_moments + first, firsts);
    store_streaming(arrays.second_moments + first, seconds);
  }

  if (plan.average_share == 0) return;
#pragma unroll
  for (int i = 0; i < kRun; i += 4) {
    auto* const stored = reinterpret_cast<float4*>(arrays.average + first + i);
    const float4 old = __ldcs(stored);
    const auto moved = [&](float from, int j) {
      return mix(from, weights.at[i + j], plan.average_share);
    };
    __stcs(stored, {moved(old.x, 0), moved(old.y, 1), moved(old.z, 2), moved(old.w, 3)});
  }
}

/// The grid's values that a step updates, a span for each level.
struct Spans {
  struct {
    int first, count;
  } at[kMaxGridLevels];
};

/// The first row of blocks takes the matrices, and each later one a span.
__global__ void __launch_bounds__(kThreads)
    update_kernel(UpdatePlan plan, MatrixArrays matrices, GridArrays grid,
                  const __grid_constant__ Spans spans) {
  const int i = thread_index();
  if (blockIdx.y == 0) {
    if (i < matrices.count) update_matrix_weight(plan, matrices, i);
  } else if (const auto span = spans.at[blockIdx.y - 1]; i * kRun < span.count) {
    update_grid_run(plan, grid, span.first + i * kRun);
  }
}

}  // namespace

void Weights::update(const UpdatePlan& plan) {
  Spans spans{};
  int count = 0;
  int threads = static_cast<int>(layout_.grid_offset);
  for (int index = 0; index < std::ssize(layout_.levels); ++index) {
    const GridLevel level = folded(layout_.levels[index]);
    if (level.hashed && index % plan.turns != plan.turn) continue;
    const int values = static_cast<int>(level.size) * layout_.features;
    spans.at[count++] = {static_cast<int>(level.offset) * layout_.features, values};
    threads = greater(threads, values / kRun);
  }
  LaunchSize size = threads_for(threads, kThreads);
  size.blocks.y = 1 + count;
  queue_.launch("optimizer", update_kernel, size, plan, matrices(), grid(), spans);
  average_changed_ = average_changed_ || plan.average_share != 0;
}

}  // namespace hashlight::cuda
