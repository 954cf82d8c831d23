#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "device/cuda/runtime.cuh"
#include "extract/lattice/executor.h"

namespace hashlight {
namespace cuda {
namespace {

/// Keeps the first of each run of equal voxels.
struct DistinctRule {
  const Voxel* ascending = nullptr;

  __device__ bool operator()(int item, Voxel& result) const {
    result = ascending[item];
    return item == 0 || !(ascending[item - 1] == result);
  }
};

struct Ascending {
  __device__ bool operator()(const Voxel& a, const Voxel& b) const { return a < b; }
};

__device__ std::size_t own_item() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

template <typename T, typename Rule>
__global__ void mark_results(Rule rule, std::size_t items, int* marks) {
  const std::size_t item = own_item();
  T unused;
  if (item < items) marks[item] = rule(static_cast<int>(item), unused) ? 1 : 0;
}

/// `ends` counts the results up to and including each item.
template <typename T, typename Rule>
__global__ void store_results(Rule rule, std::size_t items, const int* ends, T* results) {
  const std::size_t item = own_item();
  T result;
  if (item < items && rule(static_cast<int>(item), result)) results[ends[item] - 1] = result;
}

__global__ void find_neighbors(NeighborRule rule, std::size_t items, int* rows) {
  const std::size_t item = own_item();
  if (item < items) rows[item] = rule(static_cast<int>(item));
}

/// The stream of one operation. Each of its steps has finished when it returns.
class LatticeQueue {
 public:
  template <typename Function, typename... Arguments>
  void for_each(std::size_t items, Function kernel, const Arguments&... arguments) {
    queue_.launch("lattice", kernel, threads_for(items), arguments...);
    queue_.finish();
  }

  /// The rule's results, in the order of their items.
  template <typename T, typename Rule>
  Buffer<T> select(const Rule& rule, std::size_t items) {
    if (items == 0) return {};
    const Buffer<int> ends(items);
    for_each(items, &mark_results<T, Rule>, rule, items, ends.data());
    with_scratch([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSum(scratch, bytes, ends.data(), ends.data(),
                                           static_cast<int>(items), queue_.stream());
    });
    int count = 0;
    ends.download(std::span(&count, 1), items - 1);
    Buffer<T> results(static_cast<std::size_t>(count));
    for_each(items, &store_results<T, Rule>, rule, items, ends.data(), results.data());
    return results;
  }

  void sort(const Buffer<Voxel>& voxels) {
    if (voxels.size() == 0) return;
    with_scratch([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceMergeSort::SortKeys(scratch, bytes, voxels.data(),
                                            static_cast<int>(voxels.size()), Ascending{},
                                            queue_.stream());
    });
  }

 private:
  /// Given no scratch memory, CUB's algorithms only say how much they need.
  template <typename Algorithm>
  void with_scratch(Algorithm algorithm) {
    std::size_t bytes = 0;
    check(algorithm(nullptr, bytes), "lattice");
    const Buffer<char> scratch(bytes + 1);
    check(algorithm(scratch.data(), bytes), "lattice");
    queue_.finish();
  }

  Queue queue_;
};

template <typename T>
Buffer<T> on_device(const T* values, std::size_t count) {
  return Buffer<T>(std::span<const T>(values, count));
}

class CudaExecutor final : public LatticeExecutor {
 public:
  std::vector<Voxel> support(const SupportRule& rule, std::size_t inputs) const override {
    LatticeQueue queue;
    const Buffer<Voxel> voxels = on_device(rule.inputs, inputs);
    const SupportRule there{rule.links, rule.lowest, rule.highest, voxels.data()};
    const Buffer<Voxel> found = queue.select<Voxel>(there, inputs * rule.links.kernel.volume());
    queue.sort(found);
    return queue.select<Voxel>(DistinctRule{found.data()}, found.size()).download();
  }

  void neighbors(const NeighborRule& rule, std::size_t inputs, std::span<int> rows) const override {
    const Buffer<Voxel> voxels = on_device(rule.inputs.voxels, inputs);
    const Buffer<int> slots = on_device(rule.inputs.slots, std::size_t{rule.inputs.mask} + 1);
    const Buffer<Voxel> wanted = on_device(rule.targets, rows.size() / rule.links.kernel.volume());
    const NeighborRule there{
        rule.links, {voxels.data(), slots.data(), rule.inputs.mask}, wanted.data()};
    const Buffer<int> found(rows.size());
    LatticeQueue().for_each(rows.size(), &find_neighbors, there, rows.size(), found.data());
    found.download(rows);
  }

  PairLists pair_lists(const NeighborMap& map) const override {
    LatticeQueue queue;
    const Buffer<int> rows = on_device(map.rows.data(), map.rows.size());
    PairLists lists;
    for (int offset = 0; offset < map.offsets; ++offset) {
      const PairRule rule{rows.data(), map.offsets, offset};
      const auto pairs = queue.select<RowPair>(rule, map.rows.size() / map.offsets).download();
      lists.counts.push_back(static_cast<int>(pairs.size()));
      lists.pairs.insert(lists.pairs.end(), pairs.begin(), pairs.end());
    }
    return lists;
  }
};

}  // namespace
}  // namespace cuda

const LatticeExecutor& cuda_lattice_executor() {
  static const cuda::CudaExecutor executor;
  return executor;
}

}  // namespace hashlight
