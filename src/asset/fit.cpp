// Inverse rendering of shape, materials and light, in the manner of Sun et al., "Neural-PBIR
// Reconstruction of Shape, Material, and Illumination", 2023.
#include "hashlight/asset.h"

#include <utility>

#include "asset/light_model.h"
#include "asset/material_model.h"
#include "asset/shape_model.h"
#include "asset/target_photos.h"
#include "asset/tune.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "mesh/checks.h"
#include "scene/checks.h"

namespace hashlight {
namespace fitting {
namespace {

/// How much work a device gets.
struct Effort {
  int texture_size, light_height;
  double photo_pixels;
  int batch_pixels;
  int steps_for_each_move, sweeps;
  float texel_rate, move_rate;
  std::int64_t steps;

  static Effort of(const DeviceInfo& device) {
    Effort e = device.backend == "cuda"
                   ? Effort{2048, 128, 700'000, 1 << 17, 1, 16, 0.05F, 0.3F, 2500}
                   : Effort{256, 32, 40'000, 1 << 11, 2, 4, 0.1F, 0.7F, 600};
    e.texture_size = tune("TEX", e.texture_size);
    e.light_height = tune("LIGHT", e.light_height);
    e.photo_pixels = tune("PHOTO", e.photo_pixels);
    e.batch_pixels = tune("BATCH", e.batch_pixels);
    e.steps_for_each_move = tune("EVERY", e.steps_for_each_move);
    e.sweeps = tune("SWEEPS", e.sweeps);
    e.texel_rate = tune("OWN", e.texel_rate);
    return e;
  }
};

class AssetFit {
 public:
  AssetFit(Mesh mesh, const Renderable& model, const Scene& scene)
      : effort_(Effort::of(model.device())),
        processor_(Processor::of(model.device())),
        mesh_(std::move(mesh)),
        photos_(processor_, mesh_, mesh_.positions[0], scene, model, effort_.photo_pixels),
        batch_pixels_(lesser<std::size_t>(effort_.batch_pixels, 1 + photos_.pixels() / 16)),
        shape_(processor_, mesh_, mesh_.positions[0]),
        materials_(processor_, mesh_, lesser(effort_.texture_size, mesh_.texture.size)),
        light_(processor_, effort_.light_height, mesh_.up, materials_.first_brightness()),
        points_(processor_.zeros<ShadedPoint>(Batch::kPointsInPixel * batch_pixels_)),
        radiances_(processor_.zeros<Texel>(points_.size())) {}

  /// `progress` is the used share of the budget.
  void step(std::uint32_t index, float progress) {
    Batch batch{{}, light_.view(), photos_.set(), index, points_.data(), radiances_.data()};
    shape_.describe(batch.scene);
    materials_.describe(batch.scene);
    processor_.run(ShadePoint{batch}, points_.size());
    processor_.run(
        DifferentiatePoint{batch, materials_.gradients(), shape_.gradients(), tune("HUBER", 0.2F),
                           tune("SLIDE", 1), tune("BACKGROUND", 0.1F)},
        points_.size());

    const auto fading = [&](float from, float to) {
      return std::pow(to, clamp((progress - from) / (1 - from), 0.0F, 1.0F));
    };
    light_.step(tune("LRATE", 0.07F) * fading(0.3F, 0.03F));
    materials_.step(index, progress, effort_.texel_rate);
    if ((index + 1) % effort_.steps_for_each_move == 0) {
      const float rate = tune("SRATE", effort_.move_rate) *
                         lesser(progress / tune("SAT", 0.15F), 1.0F) * fading(0.5F, 0.05F);
      shape_.step(batch, static_cast<float>(batch_pixels_ * effort_.steps_for_each_move), progress,
                  rate, effort_.sweeps);
    }
    // The clock that sets the progress must not run far ahead of the device.
    if (index % 8 == 0) processor_.executor->finish();
  }

  Asset asset() const {
    Asset asset{mesh_, light_.map()};
    shape_.write_to(asset.mesh);
    materials_.write_to(asset.mesh);
    return asset;
  }

 private:
  Effort effort_;
  Processor processor_;
  Mesh mesh_;  ///< As it came.
  TargetPhotos photos_;
  std::size_t batch_pixels_;
  ShapeModel shape_;
  MaterialModel materials_;
  LightModel light_;
  Array<ShadedPoint> points_;
  Array<Texel> radiances_;
};

}  // namespace
}  // namespace fitting

Asset fit_asset(Mesh mesh, const Renderable& model, const Scene& scene, Budget budget,
                const AssetListener& listener) {
  // With fewer steps the result would be no fit at all, so these may overrun the time.
  constexpr double kLeastSteps = 60;
  const Stopwatch since_start;
  const Stage stage(listener.progress, "fitting materials and light");
  check_scene(scene);
  if (mesh.faces.empty() || mesh.uvs.empty())
    fail("an asset needs a mesh with faces and a texture");
  check_mesh(mesh, {});
  if (!budget.steps && !budget.seconds) budget.steps = fitting::Effort::of(model.device()).steps;

  fitting::AssetFit fit(std::move(mesh), model, scene);
  const double start = since_start.seconds();
  Stopwatch since_preview;
  for (std::uint32_t step = 0;; ++step) {
    const double of_time =
        budget.seconds ? (since_start.seconds() - start) / greater(*budget.seconds - start, 1e-9)
                       : 0;
    const double of_steps = budget.steps ? (step + 0.5) / static_cast<double>(*budget.steps) : 0;
    const double used = greater(lesser(of_time, step / kLeastSteps), of_steps);
    if (used >= 1 && tune("VERBOSE", 0) > 0)
      fmt::print("setup {:.2f} s, {} steps in {:.2f} s\n", start, step,
                 since_start.seconds() - start);
    if (used >= 1) return fit.asset();
    stage.reach(static_cast<std::size_t>(1000 * used), 1000);
    if (listener.preview &&
        (step == 0 || since_preview.seconds() >= listener.seconds_between_previews)) {
      listener.preview(fit.asset());
      since_preview = {};
    }
    fit.step(step, static_cast<float>(used));
  }
}

}  // namespace hashlight
