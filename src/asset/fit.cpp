// Inverse rendering of shape, materials and light, in the manner of Sun et al., "Neural-PBIR
// Reconstruction of Shape, Material, and Illumination", 2023.
#include "hashlight/asset.h"

#include <utility>

#include "asset/light_model.h"
#include "asset/material_model.h"
#include "asset/shape_model.h"
#include "asset/target_photos.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "mesh/checks.h"
#include "scene/backdrop.h"
#include "scene/checks.h"

namespace hashlight {
namespace fitting {
namespace {

/// How much work a device gets. The defaults are the CPU's.
struct Effort {
  int texture_size = 256, light_height = 32;
  double photo_pixels = 40'000;
  std::size_t batch_pixels = 1 << 11;
  std::int64_t steps = 600;
  float texel_rate = 0.1F;
  ShapeEffort shape{.period = 2, .sweeps = 4, .outline_views = 2, .rate = 0.3F};

  static Effort of(const DeviceInfo& device) {
    if (device.backend != "cuda") return {};
    return {.texture_size = 2048,
            .light_height = 128,
            .photo_pixels = 700'000,
            .batch_pixels = 1 << 17,
            .steps = 2500,
            .texel_rate = 0.03F,
            .shape = {.period = 1, .sweeps = 12, .outline_views = 4, .rate = 0.18F}};
  }
};

class AssetFit {
 public:
  AssetFit(Mesh mesh, const Renderable& model, const Scene& scene)
      : effort_(Effort::of(model.device())),
        processor_(Processor::of(model.device())),
        is_cut_out_(is_cut_out(scene)),
        mesh_(std::move(mesh)),
        photos_(processor_, mesh_, mesh_.positions[0], scene, model, effort_.photo_pixels),
        batch_pixels_(lesser(effort_.batch_pixels, 1 + photos_.pixels() / 16)),
        shape_(processor_, mesh_, mesh_.positions[0], effort_.shape),
        materials_(processor_, mesh_, lesser(effort_.texture_size, mesh_.texture.size)),
        light_(processor_, effort_.light_height, mesh_.up, materials_.first_brightness()),
        points_(processor_.zeros<ShadedPoint>(Batch::kPointsInPixel * batch_pixels_)),
        radiances_(processor_.zeros<Texel>(points_.size())) {}

  void step(FitTime time) {
    Batch batch{{}, light_.view(), photos_.set(), time.step, points_.data(), radiances_.data()};
    shape_.describe(batch.scene);
    materials_.describe(batch.scene);
    processor_.run(ShadePoint{batch}, points_.size());
    processor_.run(DifferentiatePoint{batch, materials_.gradients(), shape_.gradients()},
                   points_.size());
    light_.step(time);
    materials_.step(time, effort_.texel_rate, is_cut_out_ ? Metals::kUpToSatin : Metals::kPolished);
    // Without outlines, vertices would go wherever they explain what the mesh or the light lacks.
    if (is_cut_out_) shape_.step(time, batch, batch_pixels_);
    // The clock that sets the progress must not run far ahead of the device.
    if (time.step % 8 == 0) processor_.executor->finish();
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
  bool is_cut_out_;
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
    if (used >= 1) return fit.asset();
    stage.reach(static_cast<std::size_t>(1000 * used), 1000);
    if (listener.preview &&
        (step == 0 || since_preview.seconds() >= listener.seconds_between_previews)) {
      listener.preview(fit.asset());
      since_preview = {};
    }
    fit.step({step, static_cast<float>(used)});
  }
}

}  // namespace hashlight
