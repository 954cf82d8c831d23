// The CUDA runtime behind objects that free themselves and calls that throw.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "device/stage_timer.h"
#include "math/scalar.h"

namespace hashlight::cuda {

/// Throws an `Error` that names `action` unless `status` is success.
void check(cudaError_t status, std::string_view action);

/// Makes the process's GPU the calling thread's current device, and returns its number. CUDA keeps
/// that for each thread, and other libraries may change it. Everything in this file calls this, so
/// only a direct call of the runtime without a queue or an event needs it.
int enter_gpu();

/// The driver loads a source file's kernels at their first use, compiling them if it has only PTX.
/// Each file therefore enlists one kernel, which `start_cuda` asks about before any clock runs.
bool enlist(const void* kernel);
namespace {
__global__ void file_marker() {}
[[maybe_unused]] const bool kEnlisted = enlist(reinterpret_cast<const void*>(file_marker));
}  // namespace

/// What can still be allocated, by the budget and on the card.
std::size_t memory_room();

/// Device memory that is charged to the GPU's `MemoryBudget`.
struct Release {
  std::size_t charged = 0;
  void operator()(void* memory) const;
};
using Allocation = std::unique_ptr<void, Release>;
Allocation allocate(std::size_t bytes);

class Event {
 public:
  explicit Event(unsigned flags = cudaEventDisableTiming);
  cudaEvent_t get() const {
    enter_gpu();
    return event_.get();
  }
  void wait() const { check(cudaEventSynchronize(get()), "waiting for the GPU"); }
  /// Waits for this event. Both must have been made with `cudaEventDefault`.
  double seconds_since(const Event& start) const;

 private:
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> event_{nullptr, cudaEventDestroy};
};

struct LaunchSize {
  dim3 blocks;
  int threads = 0;
  std::size_t shared_bytes = 0;
};

/// A thread for each of `count` items.
inline LaunchSize threads_for(std::size_t count, int block = 256) {
  return {static_cast<unsigned>(divide_up<std::size_t>(greater<std::size_t>(count, 1), block)),
          block};
}

/// Enough blocks to fill the GPU once, for a kernel that loops over its work.
LaunchSize resident_blocks(const void* kernel, int threads, std::size_t shared_bytes);

template <typename... Parameters>
LaunchSize filling_gpu(void (*kernel)(Parameters...), int threads, std::size_t shared_bytes = 0) {
  return resident_blocks(reinterpret_cast<const void*>(kernel), threads, shared_bytes);
}

enum class Priority { kNormal = 0, kHigh = -1 };

/// A stream of work. Plain copies, such as `Buffer`'s, are ordered with all queues.
class Queue {
 public:
  /// While `timer` is on, every launch is waited for and timed.
  explicit Queue(StageTimer* timer = nullptr, Priority priority = Priority::kNormal);
  /// On a `cudaStream_t` that the caller keeps. Plain copies need not be ordered with that.
  static Queue borrow(void* stream) {
    return {static_cast<cudaStream_t>(stream), [](cudaStream_t) { return cudaSuccess; }};
  }

  cudaStream_t stream() const {
    enter_gpu();
    return stream_.get();
  }
  void record(const Event& event) { check(cudaEventRecord(event.get(), stream()), "queueing"); }
  void wait_for(const Event& event) {
    check(cudaStreamWaitEvent(stream(), event.get()), "queueing");
  }
  void finish() { check(cudaStreamSynchronize(stream()), "waiting for the GPU"); }

  template <typename T>
  void clear(T* data, std::size_t count = 1) {
    check(cudaMemsetAsync(data, 0, count * sizeof(T), stream()), "clearing memory");
  }

  /// `name` is the stage that the timer and error messages give.
  template <typename... Parameters, typename... Arguments>
  void launch(const char* name, void (*kernel)(Parameters...), LaunchSize size,
              const Arguments&... arguments) {
    const bool timed = timer_ != nullptr && timer_->is_on();
    if (timed) record(start_);
    kernel<<<size.blocks, size.threads, size.shared_bytes, stream()>>>(arguments...);
    check(cudaGetLastError(), name);
    if (!timed) return;
    record(stop_);
    timer_->add(name, stop_.seconds_since(start_));
  }

 private:
  Queue(cudaStream_t stream, cudaError_t (*release)(cudaStream_t))
      : timer_(nullptr), stream_(stream, release) {}

  StageTimer* timer_;
  Event start_{cudaEventDefault}, stop_{cudaEventDefault};
  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream_{nullptr, cudaStreamDestroy};
};

/// An array in device memory, uninitialised at first.
template <typename T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { reserve(size); }
  explicit Buffer(std::span<const T> values) : Buffer(values.size()) { upload(values); }

  T* data() const { return static_cast<T*>(data_.get()); }
  std::size_t size() const { return size_; }

  /// Grows to at least `size` elements, losing the content if it has to.
  void reserve(std::size_t size) {
    if (size <= size_) return;
    data_.reset();
    size_ = 0;
    data_ = allocate(size * sizeof(T));
    size_ = size;
  }

  void upload(std::span<const T> values, std::size_t first = 0) {
    if (values.empty()) return;
    enter_gpu();
    check(cudaMemcpy(data() + first, values.data(), values.size_bytes(), cudaMemcpyHostToDevice),
          "copying to the GPU");
  }
  void download(std::span<T> values, std::size_t first = 0) const {
    if (values.empty()) return;
    enter_gpu();
    check(cudaMemcpy(values.data(), data() + first, values.size_bytes(), cudaMemcpyDeviceToHost),
          "copying from the GPU");
  }
  std::vector<T> download() const {
    std::vector<T> values(size_);
    download(values);
    return values;
  }

 private:
  Allocation data_;
  std::size_t size_ = 0;
};

}  // namespace hashlight::cuda
