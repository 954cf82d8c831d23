// The CUDA toolkit's sorts and sums. They have a file of their own because they are slow to
// compile.
#pragma once

#include "device/cuda/runtime.cuh"

namespace hashlight::splats::gpu {

/// Keys with the number of a splat each.
struct KeyedSplats {
  cuda::Buffer<unsigned> keys;
  cuda::Buffer<int> splats;

  void reserve(std::size_t count) {
    keys.reserve(count);
    splats.reserve(count);
  }
};

class Sorter {
 public:
  explicit Sorter(cuda::Queue& queue) : queue_(queue) {}

  /// A stable sort of the first `count` items by the lowest `bits` of their keys.
  void sort(const KeyedSplats& from, KeyedSplats& to, int count, int bits);
  /// Replaces each value by the sum up to and including it.
  void accumulate(unsigned* values, int count);

 private:
  template <typename Call>
  void with_scratch(const Call& call);

  cuda::Queue& queue_;
  cuda::Buffer<std::byte> scratch_;
};

}  // namespace hashlight::splats::gpu
