#pragma once

#include "device/cuda/runtime.cuh"
#include "device/cuda/warp.cuh"

namespace hashlight::splats::gpu {

/// An array of large items in device memory. Those of a warp take turns every 16 bytes, so each of
/// its loads and stores covers whole cache lines.
template <typename T>
class Striped {
 public:
  static constexpr int kWords = sizeof(T) / sizeof(uint4);

  /// The first items of a longer array take the same words.
  static std::size_t words_for(std::size_t count) {
    return round_up<std::size_t>(count, cuda::kWarp) * kWords;
  }

  explicit Striped(const cuda::Buffer<uint4>& words) : words_(words.data()) {}

  __device__ T load(int index) const {
    Item item;
#pragma unroll
    for (int k = 0; k < kWords; ++k) item.words[k] = first_word(index)[k * cuda::kWarp];
    return cuda::bit_cast<T>(item);
  }
  __device__ void store(int index, const T& value) const {
    const auto item = cuda::bit_cast<Item>(value);
#pragma unroll
    for (int k = 0; k < kWords; ++k) first_word(index)[k * cuda::kWarp] = item.words[k];
  }

 private:
  struct Item {
    uint4 words[kWords];
  };

  __device__ uint4* first_word(unsigned index) const {
    return words_ + std::size_t{index / cuda::kWarp} * (cuda::kWarp * kWords) + index % cuda::kWarp;
  }

  uint4* words_;
};

}  // namespace hashlight::splats::gpu
