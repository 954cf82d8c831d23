#include <iterator>

#include "device/parallel.h"
#include "extract/lattice/executor.h"

namespace hashlight {
namespace {

constexpr std::size_t kItemsPerTask = 1 << 15;

/// Joins ascending sets two by two.
std::vector<Voxel> united(std::vector<std::vector<Voxel>> sets) {
  while (sets.size() > 1) {
    std::vector<std::vector<Voxel>> joined(divide_up<std::size_t>(sets.size(), 2));
    sets.resize(2 * joined.size());
    parallel_for(joined.size(), 1, [&](std::size_t i) {
      const std::vector<Voxel> a = std::move(sets[2 * i]);
      const std::vector<Voxel> b = std::move(sets[2 * i + 1]);
      std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(joined[i]));
    });
    sets = std::move(joined);
  }
  return sets.empty() ? std::vector<Voxel>() : std::move(sets[0]);
}

class CpuExecutor final : public LatticeExecutor {
 public:
  std::vector<Voxel> support(const SupportRule& rule, std::size_t inputs) const override {
    const std::size_t items = inputs * rule.links.kernel.volume();
    std::vector<std::vector<Voxel>> sets(divide_up(items, kItemsPerTask));
    parallel_for(sets.size(), 1, [&](std::size_t task) {
      std::vector<Voxel> found;
      const std::size_t end = std::min(items, (task + 1) * kItemsPerTask);
      for (std::size_t item = task * kItemsPerTask; item < end; ++item) {
        if (Voxel voxel; rule(static_cast<int>(item), voxel)) found.push_back(voxel);
      }
      std::sort(found.begin(), found.end());
      sets[task].assign(found.begin(), std::unique(found.begin(), found.end()));
    });
    return united(std::move(sets));
  }

  void neighbors(const NeighborRule& rule, std::size_t /*inputs*/,
                 std::span<int> rows) const override {
    parallel_for(rows.size(), kItemsPerTask,
                 [&](std::size_t item) { rows[item] = rule(static_cast<int>(item)); });
  }

  PairLists pair_lists(const NeighborMap& map) const override {
    const auto targets = static_cast<int>(map.rows.size() / map.offsets);
    PairLists lists{std::vector<int>(map.offsets)};
    lists.pairs = parallel_collect<RowPair>(map.offsets, 1, [&](std::size_t offset, auto& list) {
      const PairRule rule{map.rows.data(), map.offsets, static_cast<int>(offset)};
      for (int target = 0; target < targets; ++target) {
        if (RowPair pair; rule(target, pair)) list.push_back(pair);
      }
      lists.counts[offset] = static_cast<int>(list.size());
    });
    return lists;
  }
};

}  // namespace

const LatticeExecutor& cpu_lattice_executor() {
  static const CpuExecutor executor;
  return executor;
}

}  // namespace hashlight
