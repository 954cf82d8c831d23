#include "asset/processor.h"
#include "device/cuda/runtime.cuh"

namespace hashlight::fitting {
namespace {

constexpr int kJobThreads = 128;
constexpr int kJobBlocks = 5;  ///< At a time on a multiprocessor, which leaves 96 registers.

template <typename Work>
__global__ void __launch_bounds__(kJobThreads, kJobBlocks)
    run_fit_job(const __grid_constant__ Work work, std::uint32_t count) {
  const std::uint32_t item = blockIdx.x * kJobThreads + threadIdx.x;
  if (item < count) work(item);
}

}  // namespace

void run_on_cuda(const FitJob& job, std::uint32_t count) {
  // The default stream is ordered with all queues, and so with the executor's.
  const dim3 blocks = cuda::threads_for(count, kJobThreads).blocks;
  std::visit([&](const auto& work) { run_fit_job<<<blocks, kJobThreads>>>(work, count); }, job);
  cuda::check(cudaGetLastError(), "fitting an asset");
}

}  // namespace hashlight::fitting
