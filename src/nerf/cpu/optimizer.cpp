#include "nerf/cpu/optimizer.h"

#include <bit>

#include "nerf/cpu/encoding.h"

namespace hashlight::cpu {
namespace {

constexpr int kChunk = 4096;  ///< Weights that are updated and then averaged while in the cache.

/// Updates the `N` weights from `first` on.
template <int N>
void update(const AdamStep& step, Parameters& parameters, std::size_t first) {
  float* weights = parameters.latest.data() + first;
  float* first_moments = parameters.first_moments.data() + first;
  float* second_moments = parameters.second_moments.data() + first;
  float* gradients = parameters.gradients.data() + first;
#pragma omp simd
  for (int i = 0; i < N; ++i) {
    const auto [weight, first_moment, second_moment] =
        step({weights[i], first_moments[i], second_moments[i]}, gradients[i]);
    weights[i] = weight;
    first_moments[i] = first_moment;
    second_moments[i] = second_moment;
    gradients[i] = 0;
  }
}

template <int F>
bool has_gradient(const float* entry) {
  std::uint32_t bits = 0;
  for (int i = 0; i < F; ++i) bits |= float_bits(entry[i]);
  return bits << 1 != 0;  // The shift drops the sign of −0.
}

/// Updates the entries of `F` features that have a gradient. They are first marked in a word,
/// because which ones do is too random for a branch.
template <int F>
void update_entries(const AdamStep step, Parameters& parameters, IndexRange range) {
  constexpr std::size_t kWordWeights = std::size_t{64} * F;
  const float* gradients = parameters.gradients.data();
  for (std::size_t first = range.begin; first < range.end; first += kWordWeights) {
    const std::size_t entries = lesser(kWordWeights, range.end - first) / F;
    std::uint64_t marks = 0;
    for (std::size_t i = 0; i < entries; ++i) {
      marks |= std::uint64_t{has_gradient<F>(gradients + first + i * F)} << i;
    }
    for (; marks != 0; marks &= marks - 1) {
      update<F>(step, parameters, first + std::size_t{F} * std::countr_zero(marks));
    }
  }
}

void update_matrices(const AdamStep step, Parameters& parameters, IndexRange range) {
  for (std::size_t i = range.begin; i < range.end; i += kMatrixPadding) {
    update<kMatrixPadding>(step, parameters, i);
  }
}

void move_average(float share, Parameters& parameters, IndexRange range) {
  float* averaged = parameters.averaged.data();
  const float* latest = parameters.latest.data();
  for (std::size_t i = range.begin; i < range.end; ++i) {
    averaged[i] = mix(averaged[i], latest[i], share);
  }
}

}  // namespace

void update_weights(const Team& team, const UpdatePlan& plan, const NetworkLayout& layout,
                    Parameters& parameters) {
  team.share(layout.size, kChunk, [&](IndexRange range, int /*worker*/) {
    const std::size_t split = clamp(layout.grid_offset, range.begin, range.end);
    update_matrices(plan.matrices, parameters, {range.begin, split});
    with_features(layout.features, [&](auto features) {
      update_entries<features>(plan.grid, parameters, {split, range.end});
    });
    if (plan.average_share != 0) move_average(plan.average_share, parameters, range);
  });
}

}  // namespace hashlight::cpu
