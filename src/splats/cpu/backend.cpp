#include "splats/backend.h"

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
  }
  std::vector<Splat> splats() override { return splats_; }
  int count() const override { return static_cast<int>(splats_.size()); }

  std::int64_t draw(const SplatView& view) override {
    std::int64_t pairs = 0;
    timer.run("project", [&] { raster_.project(view, splats_); });
    timer.run("sort", [&] { pairs = raster_.sort(); });
    timer.run("blend", [&] { raster_.blend(picture_); });
    return pairs;
  }
  void tone(float exposure, ToneCurve curve) override {
    for (Rgba& pixel : picture_.pixels) pixel = toned(pixel, exposure, curve);
  }
  Picture read_picture() override { return picture_; }
  DepthMap read_depths() override { return raster_.depths(); }
  std::unique_ptr<SharedTexture> share_texture(unsigned /*name*/) override { return nullptr; }
  void write_texture(SharedTexture& /*texture*/) override {
    fail("the CPU backend shares no textures; render a picture instead");
  }

  void start_training(int /*capacity*/) override {
    learning_.assign(splats_.size(), {});
    gradients_.assign(splats_.size(), {});
  }
  void backward(const Target& target) override {
    timer.run("loss", [&] { loss_.compare(picture_, target); });
    timer.run("backward",
              [&] { raster_.backward(target, picture_, loss_.gradient(), gradients_); });
  }
  std::vector<FootprintGradient> gradients() override { return gradients_; }
  Tally tally() override { return loss_.tally(); }

  void update(const UpdatePlan& plan) override {
    timer.run("update", [&] {
      parallel_for(splats_.size(), 1024, [&](std::size_t i) {
        if (gradients_[i].weight == 0) return;
        update_splat(raster_.view(), plan, raster_.footprint(i), std::exchange(gradients_[i], {}),
                     splats_[i], learning_[i]);
      });
    });
  }
  void find_urges(const DensityRules& rules, std::vector<float>& urges) override {
    urges.clear();
    for (const Learning& each : learning_) urges.push_back(urge_to_split(each.usage, rules));
  }
  void regrow(std::span<const Origin> origins) override {
    const std::vector<Splat> parents = std::exchange(splats_, {});
    const std::vector<Learning> learnt = std::exchange(learning_, {});
    splats_.reserve(origins.size());
    learning_.reserve(origins.size());
    for (const Origin origin : origins) {
      inherit(origin, splats_.emplace_back(parents[origin.parent()]).shape,
              learning_.emplace_back(learnt[origin.parent()]));
    }
    gradients_.resize(origins.size());
  }

  void finish() override {}

 private:
  std::vector<Splat> splats_;
  std::vector<Learning> learning_;
  std::vector<FootprintGradient> gradients_;
  CpuRaster raster_;
  CpuLoss loss_;
  Picture picture_;
};

}  // namespace

std::unique_ptr<SplatBackend> make_cpu_backend() { return std::make_unique<CpuSplatBackend>(); }

}  // namespace hashlight::splats
