#include "splats/backend.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "device/parallel.h"
#include "image/tone.h"
#include "splats/cpu/loss.h"
#include "splats/cpu/raster.h"

namespace hashlight::splats {
namespace {

class CpuSplatBackend final : public SplatBackend {
 public:
  void load(std::span<const Splat> splats) override {
    splats_.assign(splats.begin(), splats.end());
    count_ = static_cast<int>(splats.size());
  }
  std::vector<Splat> splats() override { return {splats_.begin(), splats_.begin() + count_}; }
  int count() const override { return count_; }

  std::int64_t draw(const SplatView& view) override {
    std::int64_t pairs = 0;
    timer.run("project", [&] { raster_.project(view, std::span(splats_).first(count_)); });
    timer.run("sort", [&] { pairs = raster_.sort(); });
    timer.run("blend", [&] { raster_.blend(picture_, depths_); });
    return pairs;
  }
  void tone(float exposure, ToneCurve curve) override {
    for (Rgba& pixel : picture_.pixels) pixel = toned(pixel, exposure, curve);
  }
  Picture read_picture() override { return picture_; }
  DepthMap read_depths() override { return depths_; }
  std::unique_ptr<SharedTexture> share_texture(unsigned /*name*/) override { return nullptr; }
  void write_texture(SharedTexture& /*texture*/) override {
    fail("the CPU backend shares no textures; render a picture instead");
  }

  void start_training(int capacity) override {
    splats_.resize(capacity);
    first_moments_.assign(capacity, {});
    second_moments_ = first_moments_;
    usage_.assign(capacity, {});
    gradients_.assign(capacity, {});
  }
  void backward(const Target& target) override {
    timer.run("loss", [&] { loss_.compare(picture_, target); });
    timer.run("backward",
              [&] { raster_.backward(target, picture_, loss_.gradient(), gradients_); });
  }
  std::vector<FootprintGradient> gradients() override {
    return {gradients_.begin(), gradients_.begin() + count_};
  }
  float squared_error() override { return loss_.squared_error(); }

  void update(const UpdatePlan& plan) override {
    timer.run("update", [&] {
      parallel_for(count_, 1024, [&](std::size_t i) { update_one(plan, static_cast<int>(i)); });
    });
  }
  void take_usage(std::vector<Usage>& usage) override {
    usage.assign(usage_.begin(), usage_.begin() + count_);
    for (Usage& each : usage_) each = {.age = each.age};
  }
  void regrow(const Regrowth& regrowth) override {
    for (const Transfer split : regrowth.splits) split_splat(arrays(), split);
    for (const Transfer move : regrowth.moves) move_splat(arrays(), move);
    count_ = regrowth.count;
  }

  void finish() override {}

 private:
  TrainingArrays arrays() {
    return {splats_.data(), first_moments_.data(), second_moments_.data(), usage_.data()};
  }

  void update_one(const UpdatePlan& plan, int index) {
    if (gradients_[index].weight == 0) return;
    update_splat(raster_.view(), plan, arrays(), index, raster_.footprint(index).color,
                 std::exchange(gradients_[index], {}));
  }

  int count_ = 0;
  std::vector<Splat> splats_;
  std::vector<Moments> first_moments_, second_moments_;
  std::vector<Usage> usage_;
  std::vector<FootprintGradient> gradients_;
  CpuRaster raster_;
  CpuLoss loss_;
  Picture picture_;
  DepthMap depths_;
};

}  // namespace

std::unique_ptr<SplatBackend> make_cpu_backend() { return std::make_unique<CpuSplatBackend>(); }

}  // namespace hashlight::splats
