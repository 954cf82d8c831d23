// Inverse path tracing of materials and light, in the manner of Sun et al., "Neural-PBIR
// Reconstruction of Shape, Material, and Illumination", 2023.
#include "hashlight/asset.h"

#include <utility>

#include "asset/light_model.h"
#include "asset/maps.h"
#include "asset/material_model.h"
#include "asset/target.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "hashlight/path_tracer.h"
#include "math/quantile.h"
#include "math/random.h"
#include "mesh/atlas/texels.h"
#include "mesh/checks.h"
#include "scene/checks.h"

namespace hashlight {
namespace {

/// How much work a device gets.
struct Effort {
  BackendChoice backend;
  int texture_size, light_height;
  double pixels;
  int forward_samples, backward_samples;
  std::int64_t steps;

  static Effort of(const DeviceInfo& device) {
    if (device.backend == "cuda") return {BackendChoice::kCuda, 512, 64, 300'000, 32, 8, 1000};
    return {BackendChoice::kCpu, 256, 16, 20'000, 8, 2, 400};
  }
};

constexpr int kBaseColorTexture = 0, kFinishTexture = 1;

MeshScene traceable(const Mesh& mesh) {
  MeshScene scene{.normals = mesh.normals,
                  .uvs = mesh.uvs,
                  .faces = mesh.faces,
                  .face_materials = std::vector<std::uint32_t>(mesh.faces.size()),
                  .materials = {{.type = MaterialType::kMetallicRoughness,
                                 .albedo_texture = {kBaseColorTexture},
                                 .roughness = 1,
                                 .metalness = 1,
                                 .roughness_metalness_texture = {kFinishTexture}}},
                  .textures = {2, LinearImage::filled(1, 1, {})},
                  .origin = mesh.positions[0],
                  .up = mesh.up};
  for (const Vec3d position : mesh.positions)
    scene.positions.push_back((position - scene.origin).as<float>());
  return scene;
}

/// The point that each texel shows, in a unit cube around the scene.
std::vector<Vec3> texel_places(const MeshScene& scene, int size) {
  // At this size charts may share texels, so they count as one.
  Atlas atlas{.size = size, .faces = scene.faces, .chart_ends = {scene.faces.size()}};
  for (const Vec2 uv : scene.uvs) atlas.places.push_back(uv * static_cast<float>(size));
  const TexelMap texels(atlas);
  Vec3 low = scene.positions[0], high = low;
  for (const auto& [x, y, z] : scene.positions) {
    low = {lesser(low.x, x), lesser(low.y, y), lesser(low.z, z)};
    high = {greater(high.x, x), greater(high.y, y), greater(high.z, z)};
  }
  std::vector<Vec3> places;
  for (const FacePoint& point : texels.points) {
    places.push_back((point.of(scene.faces, scene.positions) - low) /
                     (max_component(high - low) + 1e-20F));
  }
  if (places.empty()) fail("the mesh's faces lie outside its texture; keep its uvs from 0 to 1");
  return texels.spread(places);
}

class AssetFit {
 public:
  AssetFit(const Mesh& mesh, std::vector<FitTarget> targets, const Effort& effort)
      : effort_(effort),
        targets_(std::move(targets)),
        size_(lesser(effort.texture_size, mesh.texture.size)),
        tracer_(traceable(mesh), effort.backend),
        light_(effort.light_height),
        materials_(texel_places(tracer_.scene(), size_), size_) {}

  /// `progress` is the used share of the budget.
  void step(std::uint32_t index, float progress) {
    constexpr float kRate = 0.07F, kLightBoost = 2.5F, kFinalDecisiveness = 5;
    if (progress >= kRegroupAt && !std::exchange(has_regrouped_, true)) regroup();
    const SceneGradient gradient = gradient_of(index);
    const bool is_sorting = progress >= kSortAt && progress < kRegroupAt;
    const float ending = greater(progress - kFreeAt, 0.0F) / (1 - kFreeAt);
    const float rate = kRate * mix(1, 0.1F, ending);
    materials_.step(gradient.textures[kBaseColorTexture], gradient.textures[kFinishTexture],
                    {rate, ending > 0 ? rate / 2 : 0, ending > 0 || is_sorting ? rate : 0},
                    mix(1, kFinalDecisiveness, ending));
    light_.step(gradient.environment, kLightBoost * rate);
  }

  Asset finish(Mesh mesh) const {
    mesh.texture = with_detail_of(mesh.texture, materials_.base_color());
    mesh.roughness_metalness = blurred_texture(materials_.finish());
    return {std::move(mesh), light_.map()};
  }

 private:
  /// At first all is one material, so only the light can explain the shading. Then the texels learn
  /// what is left, and are grouped by that. The materials settle, and at last all is free.
  static constexpr float kSortAt = 0.15F, kRegroupAt = 0.3F, kFreeAt = 0.55F;

  SceneGradient gradient_of(std::uint32_t step) {
    tracer_.set_texture(kBaseColorTexture, materials_.base_color());
    tracer_.set_texture(kFinishTexture, materials_.finish());
    tracer_.set_environment(light_.map());
    const FitTarget& target = targets_[Random(0, step).below(targets_.size())];
    TraceOptions options{.samples_per_pixel = effort_.forward_samples,
                         .seed = 2 * step,
                         .show_environment = target.shows_environment()};
    LinearImage pixels = tracer_.forward(target.camera, options);
    target.turn_into_gradient(pixels);
    options.samples_per_pixel = effort_.backward_samples;
    ++options.seed;
    return tracer_.backward(target.camera, pixels, options);
  }

  /// Also trades light for colour, until the brightest colours are about those of light paint.
  void regroup() {
    constexpr int kMaterials = 12;
    constexpr double kLightPaint = 0.7, kMaxGain = 2.5;
    const auto brightness = [](const Texel& texel) { return max_component(texel.rgb); };
    const double brightest = quantile(materials_.base_color().texels, 0.97, brightness);
    const auto gain = static_cast<float>(lesser(kLightPaint / brightest, kMaxGain));
    materials_.regroup(kMaterials, gain);
    light_.scale(1 / gain);
  }

  Effort effort_;
  std::vector<FitTarget> targets_;
  int size_;  ///< Of the fitted textures.
  PathTracer tracer_;
  LightModel light_;
  MaterialModel materials_;
  bool has_regrouped_ = false;
};

}  // namespace

Asset fit_asset(Mesh mesh, const Renderable& model, const Scene& scene, Budget budget,
                const OnProgress& progress) {
  // With fewer steps the result would be no fit at all, so these may overrun the time.
  constexpr double kLeastSteps = 60;
  const Stopwatch since_start;
  const Stage stage(progress, "fitting materials and light");
  check_scene(scene);
  if (mesh.faces.empty() || mesh.uvs.empty())
    fail("an asset needs a mesh with faces and a texture");
  check_mesh(mesh, {});
  const Effort effort = Effort::of(model.device());
  if (!budget.steps && !budget.seconds) budget.steps = effort.steps;

  AssetFit fit(mesh, FitTarget::all_of(mesh, scene, model, effort.pixels), effort);
  for (std::uint32_t step = 0;; ++step) {
    const double of_time =
        budget.seconds ? since_start.seconds() / greater(*budget.seconds, 1e-9) : 0;
    const double of_steps = budget.steps ? (step + 0.5) / static_cast<double>(*budget.steps) : 0;
    const double used = greater(lesser(of_time, step / kLeastSteps), of_steps);
    if (used >= 1) return fit.finish(std::move(mesh));
    stage.reach(static_cast<std::size_t>(1000 * used), 1000);
    fit.step(step, static_cast<float>(used));
  }
}

}  // namespace hashlight
