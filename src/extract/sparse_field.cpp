#include "extract/sparse_field.h"

#include "device/parallel.h"

namespace hashlight {

SparseField::SparseField(Lattice lattice)
    : blocks(std::move(lattice)),
      touching(blocks.neighbors(blocks.voxels(), kTouching)),
      values(large_vector<Block>(blocks.size())) {}

Surroundings::Surroundings(const SparseField& field, std::size_t row)
    : touching_(field.touching.of(row)) {
  for (int x = -1; x <= SparseField::kSide; ++x) {
    for (int y = -1; y <= SparseField::kSide; ++y) {
      for (int z = -1; z <= SparseField::kSide; ++z) {
        const auto [block, sample] = locate({x, y, z});
        values_[index({x, y, z})] = block < 0 ? SparseField::kUnknown : field.values[block][sample];
      }
    }
  }
}

void smooth(SparseField& field, int passes) {
  if (passes == 0) return;
  auto smoothed = large_vector<SparseField::Block>(field.values.size());
  for (int pass = 0; pass < passes; ++pass) {
    parallel_for(smoothed.size(), 256, [&](std::size_t row) {
      const Surroundings around(field, row);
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
