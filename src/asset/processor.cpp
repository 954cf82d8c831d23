#include "asset/processor.h"

#include "device/parallel.h"

namespace hashlight::fitting {

Processor Processor::of([[maybe_unused]] const DeviceInfo& device) {
#ifdef HASHLIGHT_WITH_CUDA
  if (device.backend == "cuda") return {make_cuda_executor(), true};
#endif
  return {make_cpu_executor()};
}

void Processor::run(const FitJob& job, std::size_t count) const {
#ifdef HASHLIGHT_WITH_CUDA
  if (is_cuda) return run_on_cuda(job, count);
#endif
  std::visit([&](const auto& work) { parallel_for(count, 512, work); }, job);
}

}  // namespace hashlight::fitting
