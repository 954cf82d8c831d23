#include "backend/cpu/optimizer.h"

#include "backend/cpu/encoding.h"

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

/// Updates the entries of `F` features that have a gradient. They are listed first, because which
/// ones do is too random for a branch.
template <int F>
void update_entries(const AdamStep step, Parameters& parameters, Range range) {
  const float* gradients = parameters.gradients.data() + range.begin;
  int touched[kChunk / F];
  int count = 0;
  for (int entry = 0; entry < range.size(); entry += F) {
    std::uint32_t bits = 0;
    for (int i = 0; i < F; ++i) bits |= float_bits(gradients[entry + i]);
    touched[count] = entry;
    count += bits << 1 != 0 ? 1 : 0;  // The shift drops the sign of −0.
  }
  for (int i = 0; i < count; ++i) update<F>(step, parameters, range.begin + touched[i]);
}

void update_matrices(const AdamStep step, Parameters& parameters, Range range) {
  for (std::size_t i = range.begin; i < range.end; i += kMatrixPadding) {
    update<kMatrixPadding>(step, parameters, i);
  }
}

void move_average(float share, Parameters& parameters, Range range) {
  float* averaged = parameters.averaged.data();
  const float* latest = parameters.latest.data();
  for (std::size_t i = range.begin; i < range.end; ++i) {
    averaged[i] = mix(averaged[i], latest[i], share);
  }
}

}  // namespace

void update_weights(const Team& team, const UpdatePlan& plan, const NetworkLayout& layout,
                    Parameters& parameters) {
  team.share(layout.size, kChunk, [&](Range range, int /*worker*/) {
    const std::size_t split = clamp(layout.grid_offset, range.begin, range.end);
    update_matrices(plan.matrices, parameters, {range.begin, split});
    with_features(layout.features, [&](auto features) {
      update_entries<features>(plan.grid, parameters, {split, range.end});
    });
    if (plan.average_share != 0) move_average(plan.average_share, parameters, range);
  });
}

}  // namespace hashlight::cpu
