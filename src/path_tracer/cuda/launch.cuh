// A job as one kernel, with a thread for each item.
#pragma once

#include "device/cuda/runtime.cuh"
#include "path_tracer/executor.h"

namespace hashlight::tracing {

inline constexpr int kBlockThreads = 64;
inline constexpr unsigned kWholeWarp = 0xffffffff;

/// All threads of a warp must call it.
__device__ inline void count_rays(std::uint32_t rays, unsigned long long* all_rays) {
  for (int distance = 16; distance > 0; distance /= 2) {
    rays += __shfl_xor_sync(kWholeWarp, rays, distance);
  }
  if (threadIdx.x % 32 == 0 && rays > 0) atomicAdd(all_rays, rays);
}

/// Edges wait on memory, so more warps at a time repay the registers that they spill.
template <typename Work>
inline constexpr int kResidentBlocks = 1;
template <typename Term>
inline constexpr int kResidentBlocks<EdgeSamples<Term>> = 8;

template <typename Work>
__global__ void __launch_bounds__(kBlockThreads, kResidentBlocks<Work>)
    run_job(const __grid_constant__ Work work, std::uint32_t count, unsigned long long* all_rays) {
  const std::uint32_t item = blockIdx.x * kBlockThreads + threadIdx.x;
  count_rays(item < count ? work(item) : 0, all_rays);
}

template <typename Work>
void launch(cuda::Queue& queue, const Work& work, std::uint32_t count, unsigned long long* rays) {
  queue.launch("tracing paths", run_job<Work>, cuda::threads_for(count, kBlockThreads), work, count,
               rays);
}

// The large kernels have a file of their own, which compiles beside the others.
extern template void launch(cuda::Queue&, const Interior&, std::uint32_t, unsigned long long*);
extern template void launch(cuda::Queue&, const EdgeSamples<Silhouettes>&, std::uint32_t,
                            unsigned long long*);
extern template void launch(cuda::Queue&, const EdgeSamples<Shadows>&, std::uint32_t,
                            unsigned long long*);

}  // namespace hashlight::tracing
