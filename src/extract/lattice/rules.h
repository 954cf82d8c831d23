// What the lattice's operations compute for one item. The executors only loop, select and sort.
#pragma once

#include <climits>
#include <cstdint>

#include "hashlight/lattice.h"
#include "math/random.h"

namespace hashlight {

using Vec3l = Vector3<std::int64_t>;

/// A hash table of rows with linear probing. Its size is a power of two, and some slot is empty.
struct VoxelTable {
  const Voxel* voxels = nullptr;
  const int* slots = nullptr;  ///< −1 if empty.
  std::uint32_t mask = 0;

  HL_HOST_DEVICE static std::uint32_t hash(const Voxel& voxel) {
    const Vector3<std::uint32_t> at = voxel.at.as<std::uint32_t>();
    const auto batch = static_cast<std::uint32_t>(voxel.batch);
    return scramble(scramble(scramble(scramble(batch) + at.x) + at.y) + at.z);
  }

  /// Where the voxel is, or where it would go.
  HL_HOST_DEVICE std::uint32_t slot_of(const Voxel& voxel) const {
    std::uint32_t slot = hash(voxel) & mask;
    while (slots[slot] >= 0 && !(voxels[slots[slot]] == voxel)) slot = (slot + 1) & mask;
    return slot;
  }
  HL_HOST_DEVICE int find(const Voxel& voxel) const { return slots[slot_of(voxel)]; }
};

HL_HOST_DEVICE bool fits_32_bits(std::int64_t value) {
  return value >= INT_MIN && value <= INT_MAX;
}
HL_HOST_DEVICE bool fits_32_bits(Vec3l v) {
  return fits_32_bits(v.x) && fits_32_bits(v.y) && fits_32_bits(v.z);
}

/// The other end of a link, if there is one.
struct LinkEnd {
  Vec3l at;
  bool exists = true;
};

/// A kernel's links, followed along or against their direction.
struct Links {
  Kernel kernel;
  bool against = false;

  HL_HOST_DEVICE LinkEnd follow(Vec3i from, int offset) const {
    const Vec3l stride = kernel.stride.as<std::int64_t>();
    const Vec3l shift =
        kernel.offset(offset).as<std::int64_t>() * kernel.dilation.as<std::int64_t>() -
        kernel.padding.as<std::int64_t>();
    if (!against) return {from.as<std::int64_t>() * stride + shift, true};
    const Vec3l strided = from.as<std::int64_t>() - shift;
    const Vec3l at{strided.x / stride.x, strided.y / stride.y, strided.z / stride.z};
    return {at, at * stride == strided};
  }
};

// An item is a voxel at an offset, and the offset changes fastest.

/// The voxels at the other end of the inputs' links, within bounds that fit 32 bits.
struct SupportRule {
  Links links;
  Vec3l lowest, highest;
  const Voxel* inputs = nullptr;

  /// Returns whether the item has a result.
  HL_HOST_DEVICE bool operator()(int item, Voxel& result) const {
    const Voxel input = inputs[item / links.kernel.volume()];
    const LinkEnd end = links.follow(input.at, item % links.kernel.volume());
    result = {input.batch, end.at.as<int>()};
    return end.exists && end.at.x >= lowest.x && end.at.y >= lowest.y && end.at.z >= lowest.z &&
           end.at.x <= highest.x && end.at.y <= highest.y && end.at.z <= highest.z;
  }
};

/// An entry of a `NeighborMap`.
struct NeighborRule {
  Links links;
  VoxelTable inputs;
  const Voxel* targets = nullptr;

  HL_HOST_DEVICE int operator()(int item) const {
    const Voxel target = targets[item / links.kernel.volume()];
    const LinkEnd end = links.follow(target.at, item % links.kernel.volume());
    return end.exists && fits_32_bits(end.at) ? inputs.find({target.batch, end.at.as<int>()}) : -1;
  }
};

/// A target's pair in the list of one offset.
struct PairRule {
  const int* rows = nullptr;
  int offsets = 1, offset = 0;

  HL_HOST_DEVICE bool operator()(int target, RowPair& result) const {
    result = {rows[target * offsets + offset], target};
    return result.gather >= 0;
  }
};

}  // namespace hashlight
