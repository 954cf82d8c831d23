#include "device/cuda/runtime.cuh"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

#include "device/choose.h"
#include "device/gpu.h"
#include "device/memory.h"
#include "hashlight/error.h"

namespace hashlight {
namespace cuda {
namespace {

std::vector<const void*>& enlisted() {
  static std::vector<const void*> kernels;
  return kernels;
}

std::string last_complaint() {
  return std::string("CUDA says: ") + cudaGetErrorString(cudaGetLastError());
}

struct CardMemory {
  std::size_t free = 0, total = 0;

  static CardMemory now() {
    enter_gpu();
    CardMemory memory;
    check(cudaMemGetInfo(&memory.free, &memory.total), "reading the memory in use");
    return memory;
  }
};

/// The runtime does not tell other programs' memory from our context's, so the context is taken to
/// be all that is in use, up to the largest that is known.
void charge_context() {
  constexpr std::size_t kLargestContext = 768 << 20;
  const auto [free, total] = CardMemory::now();
  MemoryBudget::of_gpu().charge(std::min(total - free, kLargestContext), [] { return true; });
}

}  // namespace

int enter_gpu() {
  int current = 0;
  cudaGetDevice(&current);
  static const int kInUse = GpuChoice::of_process().settle(current);
  // Destructors come here too. If this fails, so does the call that follows, which reports it.
  if (current != kInUse) cudaSetDevice(kInUse);
  return kInUse;
}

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

std::size_t memory_room() {
  return std::min(CardMemory::now().free, MemoryBudget::of_gpu().room());
}

Allocation allocate(std::size_t bytes) {
  // The driver gives a large allocation whole pages, and packs small ones together.
  constexpr std::size_t kPage = 2 << 20;
  const std::size_t charged = bytes > kPage / 2 ? round_up(bytes, kPage) : bytes;
  enter_gpu();
  void* memory = nullptr;
  MemoryBudget::of_gpu().charge(charged, [&] {
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status != cudaErrorMemoryAllocation) check(status, "allocating memory");
    cudaGetLastError();  // Or the next launch would report a full card.
    return status == cudaSuccess;
  });
  return {memory, Release{charged}};
}

void Release::operator()(void* memory) const {
  enter_gpu();
  cudaFree(memory);
  MemoryBudget::of_gpu().refund(charged);
}

Event::Event(unsigned flags) {
  enter_gpu();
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
    const int gpu = enter_gpu();
    int processors = 0;
    int each = 0;
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shared_bytes)),
          "sizing a kernel");
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, gpu),
          "sizing a kernel");
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes),
          "sizing a kernel");
    blocks = processors * each;
  }
  return {blocks, threads, shared_bytes};
}

Queue::Queue(StageTimer* timer, Priority priority) : timer_(timer) {
  enter_gpu();
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamDefault, static_cast<int>(priority)),
        "creating a stream");
  stream_.reset(stream);
}

}  // namespace cuda

GpuCensus count_gpus() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  GpuCensus census{0, driver_obstacle(driver, CUDART_VERSION)};
  if (census.obstacle.empty() && cudaGetDeviceCount(&census.count) != cudaSuccess) {
    return {0, cuda::last_complaint()};
  }
  return census;
}

std::string start_cuda() {
  if (const GpuCensus census = count_gpus(); census.count == 0) return census.obstacle;
  if (cudaSetDevice(cuda::enter_gpu()) != cudaSuccess) return cuda::last_complaint();
  // Asking about a kernel creates the context, and finds out whether this build has code for it.
  for (const void* kernel : cuda::enlisted()) {
    cudaFuncAttributes attributes{};
    if (cudaFuncGetAttributes(&attributes, kernel) != cudaSuccess) return cuda::last_complaint();
  }
  static std::once_flag charged;
  std::call_once(charged, cuda::charge_context);
  return "";
}

std::size_t cuda_memory_bytes() { return cuda::CardMemory::now().total; }

std::string cuda_device_name() {
  cudaDeviceProp properties{};
  cuda::check(cudaGetDeviceProperties(&properties, cuda::enter_gpu()), "reading the GPU's name");
  return properties.name;
}

}  // namespace hashlight
