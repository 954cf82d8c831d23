#include "device/gpu_memory.h"

#include "device/cuda/runtime.cuh"

namespace hashlight {
namespace cuda {
namespace {

class CudaMemory final : public GpuMemory {
 public:
  explicit CudaMemory(std::size_t bytes) : size_(bytes), bytes_(greater<std::size_t>(bytes, 1)) {}

  void* data() const override { return bytes_.data(); }
  void written_on(Stream stream) override { Queue::borrow(stream.handle).record(written_); }
  void share_with(Stream stream) const override { Queue::borrow(stream.handle).wait_for(written_); }

  void write(const void* from) override {
    written_.wait();
    bytes_.upload({static_cast<const char*>(from), size_});
    finish_stream({.cuda = true});
  }
  void read(void* to) const override {
    written_.wait();
    bytes_.download({static_cast<char*>(to), size_});
  }

 private:
  std::size_t size_;
  Buffer<char> bytes_;
  Event written_;
};

}  // namespace
}  // namespace cuda

std::shared_ptr<GpuMemory> GpuMemory::allocate(std::size_t bytes) {
  return std::make_shared<cuda::CudaMemory>(bytes);
}

void finish_stream(Stream stream) { cuda::Queue::borrow(stream.handle).finish(); }

}  // namespace hashlight
