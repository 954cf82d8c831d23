// Cooperation within a warp or a block.
#pragma once

#include <cstring>

namespace hashlight::cuda {

inline constexpr int kWarp = 32;
inline constexpr unsigned kAllLanes = 0xffffffffU;

__device__ inline int lane_index() { return static_cast<int>(threadIdx.x % kWarp); }
__device__ inline int warp_index() { return static_cast<int>(threadIdx.x / kWarp); }
__device__ inline int thread_index() {
  return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

/// How many of `lanes` come before this one.
__device__ inline int rank_in(unsigned lanes) { return __popc(lanes & ((1U << lane_index()) - 1)); }

template <typename To, typename From>
__device__ To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

/// The `value` of another lane, for any plain struct.
template <typename T>
__device__ T from_lane(const T& value, int lane) {
  struct Words {
    unsigned word[sizeof(T) / 4];
  };
  auto words = bit_cast<Words>(value);
#pragma unroll
  for (unsigned& word : words.word) word = __shfl_sync(kAllLanes, word, lane);
  return bit_cast<T>(words);
}

/// Adds the `value`s of a block to `*total` with one global atomic. All its threads call this.
template <typename T>
__device__ void block_add(T* total, T value) {
  __shared__ T sums[kWarp];
#pragma unroll
  for (int reach = kWarp / 2; reach > 0; reach /= 2)
    value += __shfl_xor_sync(kAllLanes, value, reach);
  if (lane_index() == 0) sums[warp_index()] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned warp = 1; warp < blockDim.x / kWarp; ++warp) value += sums[warp];
    if (value != 0) atomicAdd(total, value);
  }
  __syncthreads();
}

/// Gives each lane that `wants` one the next place of a list with `*size` items, in lane order.
__device__ inline int warp_append(int* size, bool wants) {
  const unsigned lanes = __ballot_sync(kAllLanes, wants);
  int first = 0;
  if (lane_index() == 0 && lanes != 0) first = atomicAdd(size, __popc(lanes));
  return from_lane(first, 0) + rank_in(lanes);
}

/// As `warp_append`, with one global atomic for the block. All its threads call this, once.
__device__ inline int block_append(int* size, bool wants) {
  __shared__ int count, first;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  const int rank = warp_append(&count, wants);
  __syncthreads();
  if (threadIdx.x == 0) first = count == 0 ? 0 : atomicAdd(size, count);
  __syncthreads();
  return first + rank;
}

}  // namespace hashlight::cuda
