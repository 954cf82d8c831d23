#include "device/cuda/runtime.cuh"

#include <algorithm>
#include <map>
#include <string>

#include "device/choose.h"
#include "hashlight/error.h"

namespace hashlight {
namespace cuda {
namespace {

std::vector<const void*>& enlisted() {
  static std::vector<const void*> kernels;
  return kernels;
}

/// What other programs held when this one started. The runtime does not tell their memory from our
/// context's, so the context is taken to be as large as any that is known.
std::size_t used_by_others() {
  constexpr std::size_t kLargestContext = 768 << 20;
  static const std::size_t at_start = MemoryUse::now().used;
  return at_start - std::min(at_start, kLargestContext);
}

}  // namespace

bool enlist(const void* kernel) {
  enlisted().push_back(kernel);
  return true;
}

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again.
  const char* const remedy = status == cudaErrorMemoryAllocation
                                 ? "close other GPU programs, or use --downscale or --network fast"
                                 : "update the NVIDIA driver, or use --backend cpu";
  throw Error("CUDA: " + std::string(action) + ": " + cudaGetErrorString(status) + "; " + remedy);
}

MemoryUse MemoryUse::now() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reading the memory in use");
  return {total - free, free};
}

std::size_t MemoryUse::room(std::size_t limit) const {
  const std::size_t own = used - std::min(used, used_by_others());
  return std::min(free, limit - std::min(limit, own));
}

Event::Event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  event_.reset(event);
}

double Event::seconds_since(const Event& start) const {
  wait();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), get()), "timing the GPU");
  return milliseconds / 1000.0;
}

LaunchSize resident_blocks(const void* kernel, int threads, std::size_t shared_bytes) {
  thread_local std::map<const void*, unsigned> known;
  unsigned& blocks = known[kernel];
  if (blocks == 0) {
    int processors = 0;
    int each = 0;
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shared_bytes)),
          "sizing a kernel");
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0),
          "sizing a kernel");
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes),
          "sizing a kernel");
    blocks = processors * each;
  }
  return {blocks, threads, shared_bytes};
}

Queue::Queue(StageTimer* timer, Priority priority) : timer_(timer) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamDefault, static_cast<int>(priority)),
        "creating a stream");
  stream_.reset(stream);
}

}  // namespace cuda

std::string start_cuda() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "no NVIDIA driver was found";
  }
  // Asking about a kernel creates the context, and finds out whether this build has code for it.
  for (const void* kernel : cuda::enlisted()) {
    cudaFuncAttributes attributes{};
    if (cudaFuncGetAttributes(&attributes, kernel) != cudaSuccess) {
      return std::string("CUDA says: ") + cudaGetErrorString(cudaGetLastError());
    }
  }
  cuda::used_by_others();
  return "";
}

std::size_t cuda_memory_bytes() {
  const auto [used, free] = cuda::MemoryUse::now();
  return used + free;
}

std::string cuda_device_name() {
  cudaDeviceProp properties{};
  cuda::check(cudaGetDeviceProperties(&properties, 0), "reading the GPU's name");
  return properties.name;
}

}  // namespace hashlight
