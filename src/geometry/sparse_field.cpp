#include "geometry/sparse_field.h"

#include "geometry/parallel.h"

namespace hashlight {

Surroundings::Surroundings(const SparseField& field, std::span<const int> touching) {
  for (int x = -1; x <= SparseField::kSide; ++x) {
    for (int y = -1; y <= SparseField::kSide; ++y) {
      for (int z = -1; z <= SparseField::kSide; ++z) {
        const auto [row, sample] = locate(touching, {x, y, z});
        values_[index({x, y, z})] = row < 0 ? SparseField::kUnknown : field.values[row][sample];
      }
    }
  }
}

Surroundings::Place Surroundings::locate(std::span<const int> touching, Vec3i at) {
  constexpr unsigned kSide = SparseField::kSide;
  const auto [x, y, z] = (at + SparseField::kSide).as<unsigned>();
  return {touching[(x / kSide * 3 + y / kSide) * 3 + z / kSide],
          static_cast<int>((x % kSide * kSide + y % kSide) * kSide + z % kSide)};
}

void smooth(SparseField& field, int passes) {
  if (passes == 0) return;
  const NeighborMap touching = field.blocks.neighbors(field.blocks.voxels(), kTouching);
  std::vector<SparseField::Block> smoothed(field.values.size());
  for (int pass = 0; pass < passes; ++pass) {
    parallel_for(smoothed.size(), 256, [&](std::size_t row) {
      const Surroundings around(field, touching.of(row));
      for (int sample = 0; sample < SparseField::kBlockSize; ++sample) {
        const Vec3i at = SparseField::kSamples.offset(sample);
        float pull = 0;
        for (const Vec3i axis : kAxes) {
          const float bend = around[at - axis] + around[at + axis] - 2 * around[at];
          if (!std::isnan(bend)) pull += bend;
        }
        smoothed[row][sample] = around[at] + pull / 12;
      }
    });
    field.values.swap(smoothed);
  }
}

}  // namespace hashlight
