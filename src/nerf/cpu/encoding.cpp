#include "nerf/cpu/encoding.h"

#include <cstddef>

namespace hashlight::cpu {
namespace {

constexpr int kCorners = 8;

/// What a block's points read. Finding it all first runs on vectors, and allows prefetching.
struct Corners {
  Corners(const GridLevel& level, const Row3& points) {
    level.hashed ? find<true>(level, points) : find<false>(level, points);
  }

  template <bool kHashed>
  void find(GridLevel level, const Row3& points) {
    level.hashed = kHashed;  // As a constant, it leaves no branch in the loop.
    for (int slot = 0; slot < kBlockSize; ++slot) {
      const GridCell cell(level, points.at(slot));
#pragma GCC unroll 8
      for (int corner = 0; corner < kCorners; ++corner) {
        entries[corner][slot] = cell.entry(level, corner);
        weights[corner][slot] = cell.weight(corner);
      }
    }
  }

  /// Starts loading what a later slot than `slot` needs. GCC drops a call that only
  /// prefetches, unless it is inlined first.
  [[gnu::always_inline]] void prefetch_after(int slot, const float* table,
                                             std::size_t features) const {
    constexpr int kLead = 8;
    if (slot + kLead >= kBlockSize) return;
    for (const auto& corner : entries) __builtin_prefetch(table + corner[slot + kLead] * features);
  }

  alignas(64) std::uint32_t entries[kCorners][kBlockSize];
  alignas(64) float weights[kCorners][kBlockSize];
};

template <int F>
void gather_entries(const Corners& corners, const float* table, Row* out) {
  for (int slot = 0; slot < kBlockSize; ++slot) {
    corners.prefetch_after(slot, table, F);
    Floats<F> sum{};
    for (int corner = 0; corner < kCorners; ++corner) {
      const std::size_t entry = corners.entries[corner][slot];
      sum += load<F>(table + entry * F) * corners.weights[corner][slot];
    }
    for (int feature = 0; feature < F; ++feature) out[feature][slot] = sum[feature];
  }
}

template <int F>
void scatter_entries(const Corners& corners, float* d_table, const Row* d_out) {
  for (int slot = 0; slot < kBlockSize; ++slot) {
    corners.prefetch_after(slot, d_table, F);
    Floats<F> gradient{};
    for (int feature = 0; feature < F; ++feature) gradient[feature] = d_out[feature][slot];
    for (int corner = 0; corner < kCorners; ++corner) {
      const std::size_t entry = corners.entries[corner][slot];
      add_to<F>(d_table + entry * F, gradient * corners.weights[corner][slot]);
    }
  }
}

/// A grid on its own may also have 1 or 8 features.
template <typename Kernel>
void with_any_features(int features, const Kernel& kernel) {
  if (features == 1) return kernel(Constant<1>{});
  if (features == 8) return kernel(Constant<8>{});
  with_features(features, kernel);
}

}  // namespace

void gather(const GridLevel& level, int features, const float* table, const Row3& points,
            Row* out) {
  with_any_features(features, [&](auto f) { gather_entries<f>({level, points}, table, out); });
}

void scatter(const GridLevel& level, int features, float* d_table, const Row3& points,
             const Row* d_out) {
  with_any_features(features, [&](auto f) { scatter_entries<f>({level, points}, d_table, d_out); });
}

void add_point_gradients(const GridLevel& level, int features, const float* table,
                         const Row3& points, const Row* d_out, Row3& d_points) {
  for (int slot = 0; slot < kBlockSize; ++slot) {
    const GridCell cell(level, points.at(slot));
    Vec3 sum = d_points.at(slot);
    for (int corner = 0; corner < kCorners; ++corner) {
      const float* entry = table + std::size_t{cell.entry(level, corner)} * features;
      float d_weight = 0;
      for (int i = 0; i < features; ++i) d_weight += entry[i] * d_out[i][slot];
      sum += cell.weight_gradient(level, corner) * d_weight;
    }
    d_points.set(slot, sum);
  }
}

}  // namespace hashlight::cpu
