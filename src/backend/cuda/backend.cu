#include <algorithm>
#include <array>
#include <optional>

#include "backend/backend.h"
#include "backend/cuda/interop.cuh"
#include "backend/cuda/network.cuh"
#include "backend/cuda/training.cuh"

namespace hashlight {
namespace cuda {
namespace {

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(const Model& model) : network_(queue_, model), occupancy_(queue_, model) {}

  DeviceInfo device() const override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, 0), "reading the GPU's name");
    return {"cuda", properties.name, ""};
  }
  NerfNetwork& network() override { return network_; }

  void set_photos(std::span<const TrainingPhoto> photos) override {
    training_.emplace(queue_, profiler_, photos);
  }
  void reset_occupancy() override {
    occupancy_.reset(training_.value().set());
    training_->rays_depend_on_queued_work();
  }
  void refresh_occupancy(const OccupancyRefresh& refresh) override {
    occupancy_.refresh(network_.weights(), refresh);
    if (training_) training_->rays_depend_on_queued_work();
  }
  void compute_gradients(const BatchPlan& plan) override {
    training_.value().compute_gradients(plan, network_.weights(), occupancy_);
  }
  void apply_gradients(const UpdatePlan& plan) override {
    network_.weights().update(plan);
    // The host stays a few steps ahead: the GPU never idles, and the clock stays close to true.
    const Event& oldest = step_ends_[steps_++ % step_ends_.size()];
    oldest.wait();
    queue_.record(oldest);
  }
  int queued_steps() const override { return static_cast<int>(step_ends_.size()); }
  BatchTotals finish() override {
    queue_.finish();
    return training_ ? training_->totals() : BatchTotals{};
  }

  std::int64_t render(const FramePlan& plan) override {
    return renderer_.render(plan, network_.weights(), occupancy_);
  }
  Picture read_frame() override { return renderer_.read(); }
  std::unique_ptr<SharedTexture> share_texture(unsigned name) override {
    return cuda::share_texture(name);
  }
  void write_frame(SharedTexture& texture) override {
    write_texture(queue_, renderer_.frame(), texture);
  }

  void read_model(Model& model) override {
    network_.weights().read(model);
    model.occupancy = occupancy_.read();
  }

  void set_profiling(bool on) override {
    if (on) profiler_.stages.clear();
    profiler_.on = on;
  }
  std::vector<StageTime> stage_times() override { return profiler_.stages; }

  /// Buffers only grow, so the present use is the peak.
  double peak_device_mib() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "reading the memory in use");
    return static_cast<double>(total - free) / (1 << 20);
  }

 private:
  Profiler profiler_;
  Queue queue_{profiler_};
  CudaNetwork network_;
  Occupancy occupancy_;
  std::optional<Training> training_;
  Renderer renderer_{queue_};
  std::array<Event, 3> step_ends_;
  std::size_t steps_ = 0;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Backend> make_cuda_backend(const Model& model) {
  return std::make_unique<cuda::CudaBackend>(model);
}

}  // namespace hashlight
