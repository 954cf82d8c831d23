#include <optional>

#include "device/cuda/warp.cuh"
#include "image/tone.h"
#include "splats/backend.h"
#include "splats/cuda/loss.cuh"
#include "splats/cuda/optimizer.cuh"
#include "splats/cuda/photo_cache.cuh"
#include "splats/cuda/raster.cuh"

namespace hashlight::splats {
namespace {

__global__ void tone_pixels(Rgba* pixels, int count, float exposure, ToneCurve curve) {
  if (const int i = cuda::thread_index(); i < count) pixels[i] = toned(pixels[i], exposure, curve);
}

class CudaSplatBackend final : public SplatBackend {
 public:
  void load(std::span<const Splat> splats) override {
    optimizer_.reset();
    splats_.upload(queue_, splats);
    count_ = static_cast<int>(splats.size());
  }
  std::vector<Splat> splats() override { return splats_.download(queue_, count_); }
  int count() const override { return count_; }

  std::int64_t draw(const SplatView& view) override {
    view_ = view;
    picture_.reserve(view.pixels());
    const std::int64_t pairs = binning_.bin(view, splats_.arrays(), count_);
    gpu::blend(queue_, binning_.lists(), Transmittance::of(view), picture_.data());
    return pairs;
  }
  void tone(float exposure, ToneCurve curve) override {
    queue_.launch("tone", tone_pixels, cuda::threads_for(view_.pixels()), picture_.data(),
                  view_.pixels(), exposure, curve);
  }
  Picture read_picture() override {
    return {frame().width, frame().height, first_of(picture_, view_.pixels())};
  }
  DepthMap read_depths() override {
    find_depths();
    return {frame().width, frame().height, first_of(depths_, view_.pixels())};
  }
  std::unique_ptr<SharedTexture> share_texture(unsigned name) override {
    return cuda::share_texture(name);
  }
  void write_texture(SharedTexture& texture) override {
    find_depths();
    cuda::write_texture(queue_, {picture_.data(), frame().width, frame().height, depths_.data()},
                        texture);
  }

  void start_training(int capacity) override {
    optimizer_.reset();
    binning_.reserve(capacity);
    optimizer_.emplace(queue_, splats_, count_, capacity);
  }
  void backward(const Target& target) override {
    Target placed = target;
    placed.bytes = photos_.on_device(
        {target.bytes, std::size_t{1} * view_.pixels() * target.format.bytes_per_pixel()});
    loss_.compare(queue_, frame(), placed);
    gpu::blend_backward(queue_, binning_.lists(), Transmittance::of(view_), placed, picture_.data(),
                        loss_.gradient(), optimizer_->gradients().data());
  }
  std::vector<FootprintGradient> gradients() override {
    return first_of(optimizer_->gradients(), count_);
  }
  Tally tally() override { return loss_.tally(); }
  void update(const UpdatePlan& plan) override {
    optimizer_->update(view_, plan, binning_.lists().footprints, binning_.tile_counts(), count_);
  }
  void find_urges(const DensityRules& rules, std::vector<float>& urges) override {
    urges.resize(count_);
    optimizer_->find_urges(rules, urges);
  }
  void regrow(std::span<const Origin> origins) override {
    optimizer_->regrow(origins);
    count_ = static_cast<int>(origins.size());
  }

  void finish() override { queue_.finish(); }

 private:
  template <typename T>
  static std::vector<T> first_of(const cuda::Buffer<T>& buffer, int count) {
    std::vector<T> items(count);
    buffer.download(items);
    return items;
  }

  /// It walks the last picture's tile lists again, but only as far as the surface.
  void find_depths() {
    depths_.reserve(view_.pixels());
    gpu::find_depths(queue_, binning_.lists(), Transmittance{1, 0.5F}, depths_.data());
  }

  cuda::FrameView frame() const {
    return {picture_.data(), view_.intrinsics.width, view_.intrinsics.height};
  }

  cuda::Queue queue_{&timer};
  gpu::SplatStore splats_;
  int count_ = 0;
  SplatView view_;
  gpu::Binning binning_{queue_, timer};
  cuda::Buffer<Rgba> picture_;
  cuda::Buffer<float> depths_;
  gpu::PhotoCache photos_;
  gpu::Loss loss_;
  std::optional<gpu::Optimizer> optimizer_;
};

}  // namespace

std::unique_ptr<SplatBackend> make_cuda_backend() { return std::make_unique<CudaSplatBackend>(); }

}  // namespace hashlight::splats
