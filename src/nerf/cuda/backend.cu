#include <algorithm>
#include <array>
#include <optional>

#include "device/cuda/interop.cuh"
#include "nerf/backend.h"
#include "nerf/cuda/network.cuh"
#include "nerf/cuda/render.cuh"
#include "nerf/cuda/training.cuh"

namespace hashlight {
namespace cuda {
namespace {

/// For kernels that load later, and because allocations are rounded up.
constexpr std::size_t kSpareBytes = 64 << 20;

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(const Model& model) : network_(queue_, model), occupancy_(queue_, model) {}

  BackendNetwork& network() override { return network_; }

  std::size_t photo_room(int batch_size, const Intrinsics& frame) override {
    training().reserve(batch_size, feature_quarters(network_.layout()));
    const std::size_t room = memory_room();
    return room - std::min(room, renderer_.growth_for(frame) + kSpareBytes);
  }
  void set_photos(std::span<const TrainingPhoto> photos) override { training().set_photos(photos); }
  void set_priors(const DepthPriors& priors) override { training().photos().set_priors(priors); }
  bool is_gpu() const override { return true; }
  void release_photos() override { training_.reset(); }
  void replace_photo(int index, const TrainingPhoto& photo) override {
    training().photos().replace(index, photo);
  }
  void recalibrate_photos(std::span<const TrainingPhoto> photos) override {
    training().photos().describe(photos);
  }

  void reset_occupancy() override {
    occupancy_.reset(training().photos().set());
    occupancy_changed();
  }
  void refresh_occupancy(const OccupancyRefresh& refresh) override {
    occupancy_.refresh(network_.weights(), refresh);
    occupancy_changed();
  }
  void fold_grid(int log2_size) override { network_.weights().fold(log2_size); }
  void compute_gradients(const BatchPlan& plan) override {
    training().compute_gradients(plan, network_.weights(), occupancy_);
  }
  std::vector<PhotoTerms> photo_gradients() override { return training().photo_gradients(); }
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

  std::vector<float> read_occupancy() override { return occupancy_.read(); }
  void write_occupancy(std::span<const float> thickness) override {
    occupancy_.write(thickness);
    occupancy_changed();
  }
  std::vector<Clearance> read_clearance() override { return occupancy_.read_clearance(); }
  void read_model(Model& model) override {
    network_.weights().read(model);
    model.occupancy = occupancy_.read();
  }
  void write_model(const Model& model) override {
    network_.weights().write(model);
    write_occupancy(model.occupancy);
  }

 private:
  Training& training() { return training_ ? *training_ : training_.emplace(queue_, timer()); }
  void occupancy_changed() {
    if (training_) training_->rays_depend_on_queued_work();
  }

  Queue queue_{&timer()};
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
