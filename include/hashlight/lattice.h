// A sparse voxel lattice: a set of integer coordinates, and the bookkeeping of a sparse convolution
// on it. Memory and time follow the voxels that exist, not the box around them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hashlight/device.h"
#include "hashlight/vec.h"

namespace hashlight {

/// Voxels of different batches never meet.
struct Voxel {
  int batch = 0;
  Vec3i at;

  friend HL_HOST_DEVICE bool operator==(const Voxel& a, const Voxel& b) {
    return a.batch == b.batch && a.at == b.at;
  }
  friend HL_HOST_DEVICE bool operator<(const Voxel& a, const Voxel& b) {
    if (a.batch != b.batch) return a.batch < b.batch;
    if (a.at.x != b.at.x) return a.at.x < b.at.x;
    return a.at.y != b.at.y ? a.at.y < b.at.y : a.at.z < b.at.z;
  }
};

/// Along each axis, a kernel links the coordinate y to y·stride + o·dilation − padding, for each
/// offset o below its size.
struct Kernel {
  Vec3i size{1, 1, 1};
  Vec3i stride{1, 1, 1};
  Vec3i padding;
  Vec3i dilation{1, 1, 1};

  static constexpr Kernel cube(int size, int stride = 1, int padding = 0) {
    return {{size, size, size}, {stride, stride, stride}, {padding, padding, padding}};
  }

  HL_HOST_DEVICE int volume() const { return size.x * size.y * size.z; }
  /// Offsets are numbered like voxels, with z changing fastest.
  HL_HOST_DEVICE Vec3i offset(int index) const {
    return {index / size.z / size.y, index / size.z % size.y, index % size.z};
  }
};

/// A voxel and the 26 that touch it.
inline constexpr Kernel kTouching = Kernel::cube(3, 1, 1);

enum class Convolution : std::uint8_t {
  kForward,     ///< The kernel links a target to its inputs.
  kTransposed,  ///< The kernel links an input to its targets.
};

/// The input that each target meets at each offset of a kernel.
struct NeighborMap {
  int offsets = 1;
  std::vector<int> rows;  ///< [target][offset]; −1 where there is none.

  std::span<const int> of(std::size_t target) const {
    return std::span(rows).subspan(target * offsets, offsets);
  }
};

struct RowPair {
  int gather = 0;   ///< The input's row.
  int scatter = 0;  ///< The target's.

  bool operator==(const RowPair&) const = default;
};

/// A `NeighborMap` without its gaps.
struct PairLists {
  std::vector<int> counts;     ///< For each offset.
  std::vector<RowPair> pairs;  ///< By offset, then by target.
};

class LatticeExecutor;

/// Voxels are kept in ascending order, and a voxel's *row* is its place in that order, so both
/// backends give equal results. Operations throw `Error` if a kernel makes no sense or a coordinate
/// would need more than 32 bits.
class Lattice {
 public:
  /// Repeated voxels count once. Lattices made from this one stay on its backend.
  explicit Lattice(std::span<const Voxel> voxels = {}, BackendChoice backend = BackendChoice::kCpu);
  /// From rows of (batch, x, y, z).
  static Lattice from_coordinates(std::span<const std::array<std::int64_t, 4>> coordinates,
                                  BackendChoice backend = BackendChoice::kCpu);

  std::span<const Voxel> voxels() const { return voxels_; }
  std::size_t size() const { return voxels_.size(); }
  /// The voxel's row, or −1.
  int find(const Voxel& voxel) const;

  /// The non-negative voxels that `kernel` links to one of these. Given the size of the input's
  /// grid, it leaves out those past the size that a dense convolution's output would have.
  Lattice pooled(const Kernel& kernel, std::optional<Vec3i> input_extent = {}) const;
  /// The voxels that `kernel` links these to. `kTouching` dilates, and `cube(2, 2)` subdivides.
  Lattice transposed(const Kernel& kernel) const;

  NeighborMap neighbors(std::span<const Voxel> targets, const Kernel& kernel,
                        Convolution convolution = Convolution::kForward) const;
  PairLists pair_lists(const NeighborMap& map) const;

 private:
  Lattice(const LatticeExecutor& executor, std::vector<Voxel> ascending);
  void index();

  const LatticeExecutor* executor_;
  std::vector<Voxel> voxels_;
  std::vector<int> slots_;  ///< The hash table.
};

}  // namespace hashlight
