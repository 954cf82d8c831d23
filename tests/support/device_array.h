#pragma once

#include <span>
#include <vector>

#include "device/gpu_memory.h"

namespace hashlight::testing {

/// A copy of some values in the memory of the GPU, or else of the host.
template <typename T>
class DeviceArray {
 public:
  DeviceArray(bool cuda, std::vector<T> values) : values_(std::move(values)) {
    if (!cuda) return;
    memory_ = GpuMemory::allocate(values_.size() * sizeof(T));
    memory_->write(values_.data());
  }

  T* data() { return memory_ ? static_cast<T*>(memory_->data()) : values_.data(); }
  std::span<T> span() { return {data(), values_.size()}; }
  /// Waits for work on the default stream.
  const std::vector<T>& read() {
    if (memory_) memory_->read(values_.data());
    return values_;
  }

 private:
  std::vector<T> values_;
  std::shared_ptr<GpuMemory> memory_;
};

}  // namespace hashlight::testing
