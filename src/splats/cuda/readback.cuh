#pragma once

#include <memory>

#include "device/cuda/runtime.cuh"

namespace hashlight::splats::gpu {

/// A value that kernels sum up, and that the host reads without waiting for later work.
template <typename T>
class Readback {
 public:
  Readback() {
    void* memory = nullptr;
    cuda::check(cudaMallocHost(&memory, sizeof(T)), "locking host memory");
    host_.reset(new (memory) T{});
  }

  /// Returns where to add to it.
  T* start(cuda::Queue& queue) {
    queue.clear(device_.data());
    return device_.data();
  }
  void send(cuda::Queue& queue) {
    cuda::check(cudaMemcpyAsync(host_.get(), device_.data(), sizeof(T), cudaMemcpyDeviceToHost,
                                queue.stream()),
                "copying from the GPU");
    queue.record(sent_);
  }
  T receive() const {
    sent_.wait();
    return *static_cast<const T*>(host_.get());
  }

 private:
  cuda::Buffer<T> device_{1};
  std::unique_ptr<void, decltype(&cudaFreeHost)> host_{nullptr, cudaFreeHost};
  cuda::Event sent_;
};

}  // namespace hashlight::splats::gpu
