#pragma once

#include <array>
#include <limits>
#include <vector>

#include "hashlight/lattice.h"

namespace hashlight {

/// Samples at whole coordinates, in cubic blocks that exist only near a surface. They are negative
/// inside it, positive outside, and NaN where nothing is known.
struct SparseField {
  static constexpr int kSide = 4;
  static constexpr Kernel kSamples = Kernel::cube(kSide);  ///< Numbers a block's samples.
  static constexpr int kBlockSize = kSide * kSide * kSide;
  static constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();
  using Block = std::array<float, kBlockSize>;

  explicit SparseField(Lattice lattice);

  Vec3i corner(std::size_t row) const { return blocks.voxels()[row].at * kSide; }

  Lattice blocks;
  NeighborMap touching;       ///< Of the blocks, by `kTouching`.
  std::vector<Block> values;  ///< By row.
};

/// A block with a rim of one sample from those around it.
class Surroundings {
 public:
  /// Where a sample is kept.
  struct Place {
    int row;  ///< −1 if its block does not exist.
    int sample;
  };

  Surroundings(const SparseField& field, std::size_t row);

  /// Coordinates run from −1 to `SparseField::kSide`.
  float operator[](Vec3i at) const { return values_[index(at)]; }
  Place locate(Vec3i at) const {
    constexpr unsigned kSide = SparseField::kSide;
    const auto [x, y, z] = (at + SparseField::kSide).as<unsigned>();
    return {touching_[(x / kSide * 3 + y / kSide) * 3 + z / kSide],
            static_cast<int>((x % kSide * kSide + y % kSide) * kSide + z % kSide)};
  }

 private:
  static constexpr int kSpan = SparseField::kSide + 2;
  static int index(Vec3i at) { return ((at.x + 1) * kSpan + at.y + 1) * kSpan + at.z + 1; }

  std::span<const int> touching_;
  std::array<float, kSpan * kSpan * kSpan> values_;
};

inline constexpr std::array<Vec3i, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// Moves each sample halfway to the mean of its six neighbours, `passes` times.
void smooth(SparseField& field, int passes);

}  // namespace hashlight
