#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "splats/cuda/sorting.cuh"

namespace hashlight::splats::gpu {

/// Calls CUB once to learn how much scratch memory it needs, and once to do the work.
template <typename Call>
void Sorter::with_scratch(const Call& call) {
  std::size_t bytes = 0;
  cuda::check(call(nullptr, bytes), "sorting splats");
  if (bytes >= scratch_.size()) scratch_.reserve(bytes + bytes / 2 + 1);
  cuda::check(call(scratch_.data(), bytes), "sorting splats");
}

void Sorter::sort(const KeyedSplats& from, KeyedSplats& to, int count, int bits) {
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, from.keys.data(), to.keys.data(),
                                           from.splats.data(), to.splats.data(), count, 0, bits,
                                           queue_.stream());
  });
}

void Sorter::accumulate(unsigned* values, int count) {
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, values, values, count, queue_.stream());
  });
}

}  // namespace hashlight::splats::gpu
