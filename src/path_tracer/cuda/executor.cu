#include <utility>

#include "device/cuda/interop.cuh"
#include "path_tracer/cuda/launch.cuh"
#include "path_tracer/cuda/wavefront.cuh"
#include "path_tracer/executor.h"

namespace hashlight::tracing {
namespace {

class CudaExecutor final : public Executor {
 public:
  CudaExecutor() { queue_.clear(rays_.data()); }

  std::shared_ptr<void> allocate(std::size_t bytes) override { return cuda::allocate(bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    cuda::enter_gpu();
    cuda::check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying to or from the GPU");
  }
  void clear(void* memory, std::size_t bytes) override {
    queue_.clear(static_cast<char*>(memory), bytes);
  }

  void run(const Job& job, std::uint32_t count) override {
    std::visit([&](const auto& work) { start(work, count); }, job);
  }
  std::int64_t finish() override {
    const unsigned long long before = std::exchange(counted_, rays_.download()[0]);
    return static_cast<std::int64_t>(counted_ - before);
  }

  std::unique_ptr<SharedTexture> share_texture(unsigned name) override {
    return cuda::share_texture(name);
  }
  void write_texture(Rgba* picture, int width, int height, SharedTexture& texture) override {
    cuda::write_texture(queue_, {picture, width, height}, texture);
  }

 private:
  template <typename Work>
  void start(const Work& work, std::uint32_t count) {
    launch(queue_, work, count, rays_.data());
  }
  void start(const Forward& work, std::uint32_t count) { wavefront_.run(work, count); }
  void start(const Backward& work, std::uint32_t count) { wavefront_.run(work, count); }

  cuda::Queue queue_;
  cuda::Buffer<unsigned long long> rays_{1};
  Wavefront wavefront_{queue_, rays_.data()};
  unsigned long long counted_ = 0;
};

}  // namespace

std::unique_ptr<Executor> make_cuda_executor() { return std::make_unique<CudaExecutor>(); }

}  // namespace hashlight::tracing
