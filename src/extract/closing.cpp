#include "extract/closing.h"

#include "device/parallel.h"

namespace hashlight {
namespace {

/// Which signs a block's samples have, as bits.
enum Signs : std::uint8_t { kMissing = 0, kInside = 1, kOutside = 2, kBoth = 3, kPending = 4 };

/// Also makes the unknown samples positive.
Signs settle(SparseField::Block& block) {
  unsigned signs = kMissing;
  for (float& value : block) {
    if (std::isnan(value)) value = 1;
    signs |= value < 0 ? kInside : kOutside;
  }
  return static_cast<Signs>(signs);
}

/// A byte for each block of a region, and for a margin that the surface cannot reach.
class SignGrid {
 public:
  explicit SignGrid(const Region& region)
      : size_{divide_up(region.size.x, SparseField::kSide) + 2 * kMargin,
              divide_up(region.size.y, SparseField::kSide) + 2 * kMargin,
              divide_up(region.size.z, SparseField::kSide) + 2 * kMargin},
        signs_(std::size_t{1} * size_.x * size_.y * size_.z) {}

  Signs& operator[](Vec3i block) {
    const auto [x, y, z] = (block + kMargin).as<std::size_t>();
    return signs_[(x * size_.y + y) * size_.z + z];
  }

 private:
  static constexpr int kMargin = 3;

  Vec3i size_;
  std::vector<Signs> signs_;
};

template <typename Visit>
void each_touching(Vec3i block, const Visit& visit) {
  for (int i = 0; i < kTouching.volume(); ++i) visit(block + kTouching.offset(i) - 1);
}

}  // namespace

SparseField closed(const SparseField& field, const Region& region, const BlockSampler& sample,
                   BackendChoice backend) {
  std::vector<Voxel> blocks(field.blocks.voxels().begin(), field.blocks.voxels().end());
  std::vector<SparseField::Block> values = field.values;
  SignGrid grid(region);
  const auto surround = [&](Vec3i block) {
    each_touching(block, [&](Vec3i other) {
      if (grid[other] != kMissing) return;
      grid[other] = kPending;
      blocks.push_back({0, other});
    });
  };
  // The surface passes through blocks with both signs, and between those with opposite ones.
  for (std::size_t first = 0; first < blocks.size();) {
    const std::size_t end = blocks.size();
    for (std::size_t i = first; i < end; ++i) grid[blocks[i].at] = settle(values[i]);
    for (std::size_t i = first; i < end; ++i) {
      const Vec3i block = blocks[i].at;
      bool is_crossed = grid[block] == kBoth;
      each_touching(block, [&](Vec3i other) {
        is_crossed |= grid[other] != kMissing && (grid[other] ^ grid[block]) == kBoth;
      });
      if (is_crossed) surround(block);
    }
    values.resize(blocks.size());
    parallel_for(blocks.size() - end, 16, [&](std::size_t i) {
      values[end + i] = sample(blocks[end + i].at * SparseField::kSide);
    });
    first = end;
  }
  SparseField whole(Lattice(blocks, backend));
  parallel_for(blocks.size(), 1 << 12,
               [&](std::size_t i) { whole.values[whole.blocks.find(blocks[i])] = values[i]; });
  return whole;
}

}  // namespace hashlight
