#pragma once

#include <span>
#include <vector>

#include "extract/lattice/rules.h"

namespace hashlight {

/// Applies the lattice's rules to all items, of which there are fewer than 2³¹. What it is given
/// and what it returns is in host memory.
class LatticeExecutor {
 public:
  virtual ~LatticeExecutor() = default;

  /// The rule's results for its first `inputs` voxels, ascending and each once.
  virtual std::vector<Voxel> support(const SupportRule& rule, std::size_t inputs) const = 0;
  virtual void neighbors(const NeighborRule& rule, std::size_t inputs,
                         std::span<int> rows) const = 0;
  virtual PairLists pair_lists(const NeighborMap& map) const = 0;
};

const LatticeExecutor& cpu_lattice_executor();
/// Only in a build with CUDA.
const LatticeExecutor& cuda_lattice_executor();

}  // namespace hashlight
