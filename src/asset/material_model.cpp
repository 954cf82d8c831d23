#include "asset/material_model.h"

#include "asset/bounding_ball.h"
#include "asset/maps.h"
#include "core/fail.h"
#include "math/quantile.h"
#include "path_tracer/device_materials.h"

namespace hashlight::fitting {
namespace {

TexelMap layout_of(const Mesh& mesh, int size) {
  TexelMap layout(atlas_of(mesh, size));
  if (layout.points.empty())
    fail("the mesh's faces lie outside its texture; keep its uvs from 0 to 1");
  return layout;
}

std::vector<Vec3> in_unit_cube(const std::vector<Vec3d>& positions) {
  const BoundingBall ball(positions);
  std::vector<Vec3> places;
  for (const Vec3d position : positions)
    places.push_back(((position - ball.center) / (2 * ball.radius)).as<float>());
  return places;
}

/// Large cells of colour come first, so that a shadow is one with the light around it.
Grouping random_grouping(FitTime time, float cells, std::size_t texels, Random& random) {
  constexpr float kHueCells = 2.5F, kLargestGroup = 200'000;
  const float width = between(2, 0.7F, time.within(0, 0.6F)) * between(0.5F, 2, random.uniform());
  const Mat3 turn = basis_around(sample_sphere(uniform2(random)));
  const float parts = 1 + static_cast<float>(texels) / square(cells) / kLargestGroup;
  return {.seed = time.step,
          .to_cells = {turn.x * cells, turn.y * cells, turn.z * cells},
          .shift = random.uniform3(),
          .color_shift = random.uniform3(),
          .brightness_cells = 1 / width,
          .hue_cells = kHueCells / width,
          .parts = static_cast<std::uint32_t>(parts)};
}

/// The uniform light under which the brighter of the baked colours are those of light paint.
float likely_brightness(const LinearImage& baked, std::span<const std::uint32_t> texels) {
  constexpr float kLightPaint = 0.8F;
  std::vector<float> brightnesses;
  for (std::size_t i = 0; i < texels.size(); i += 1 + texels.size() / 10'000)
    brightnesses.push_back(max_component(baked.texels[texels[i]].rgb));
  return static_cast<float>(greater(quantile(brightnesses, 0.9, std::identity()), 0.01)) /
         kLightPaint;
}

}  // namespace

MaterialModel::MaterialModel(const Processor& processor, const Mesh& mesh, int size)
    : processor_(processor),
      layout_(layout_of(mesh, size)),
      points_(*processor.executor),
      texels_(processor.zeros<Texel>((MaterialView::kBaked + 1) * layout_.shown.size())),
      gradients_(processor.zeros<Texel>(MaterialView::kBaked * layout_.shown.size())),
      owners_(processor.zeros<std::uint32_t>(layout_.shown.size() / 2 + 1)),
      groups_(processor.zeros<MaterialGroup>(owners_.size())),
      material_(*processor.executor) {
  const LinearImage baked = shrunk(mesh.texture, size, Encoding::kSrgb);
  first_brightness_ = likely_brightness(baked, layout_.texels);
  texels_.write(MaterialView::kBaked * baked.texels.size(), baked.texels);
  points_.assign(first_points(mesh, baked));
  processor.run(StepMaterial{view()}, points_.size());

  const auto map_of = [&](MaterialView::MapName name) {
    return Map{{1, 1, 1}, size, size, name * view().map_size, Wrap::kClamp, Wrap::kClamp};
  };
  material_.assign(
      std::vector<PackedMaterial>{{.kind = bsdf_kind({.type = MaterialType::kMetallicRoughness}),
                                   .albedo = map_of(MaterialView::kBaseColor),
                                   .emission = map_of(MaterialView::kBaked),
                                   .finish = map_of(MaterialView::kFinish),
                                   .normal = map_of(MaterialView::kNormal),
                                   .fixed_metalness = -1}});
}

std::vector<MaterialPoint> MaterialModel::first_points(const Mesh& mesh,
                                                       const LinearImage& baked) const {
  const std::vector<Vec3> places = in_unit_cube(mesh.positions);
  const LinearImage normals = mesh.normal_map.size == 0
                                  ? LinearImage::filled(layout_.size, layout_.size, {0.5F, 0.5F, 1})
                                  : shrunk(mesh.normal_map, layout_.size, Encoding::kLinear);
  // Some of the baked colours' distance from a middle grey is shading.
  constexpr float kMiddleGrey = 0.35F, kShading = 0.45F;
  constexpr Vec3 kUndecidedFinish{0, 0.5F, 0.4F};
  auto points = large_vector<MaterialPoint>(layout_.points.size());
  parallel_for(points.size(), 1 << 12, [&](std::size_t i) {
    const std::uint32_t texel = layout_.texels[i];
    const Vec3 color = each(baked.texels[texel].rgb / first_brightness_,
                            [](float v) { return std::log(v + kAlbedoFloor); });
    const Vec3 normal = normals.texels[texel].rgb * 2 - 1;
    points[i] = {.place = layout_.points[i].of(mesh.faces, places),
                 .texel = texel,
                 .color = color - (mean(color) - std::log(kMiddleGrey)) * kShading,
                 .finish = kUndecidedFinish,
                 .baked_normal = normal};
  });
  return points;
}

MaterialView MaterialModel::view() const {
  return {points_.data(),    static_cast<std::uint32_t>(layout_.shown.size()), texels_.data(),
          gradients_.data(), static_cast<std::uint32_t>(owners_.size()),       owners_.data(),
          groups_.data()};
}

void MaterialModel::describe(SceneView& scene) const {
  scene.materials = material_.data();
  scene.texels = texels_.data();
}

void MaterialModel::step(FitTime time, float own_rate, Metals metals) {
  Random random(time.step, 0);
  const float freedom = time.within(0.7F, 0.9F), coarseness = random.uniform();
  const float most_cells = lesser(static_cast<float>(layout_.size) / 8, 48.0F);
  const float cells = between(most_cells, 1 + freedom, coarseness);
  const Grouping grouping = random_grouping(time, cells, points_.size(), random);
  const float decay = between(1, 0.1F, time.within(0.6F, 1));
  const bool must_be_polished = metals == Metals::kPolished;
  const MaterialRates rates{.own_color = own_rate * decay,
                            .tilt = 0.1F * own_rate * decay,
                            .shared = Vec3{0.05F, 0.04F, 0.08F} * decay,
                            .color_tie = between(0.15F, 0.01F, freedom),
                            .tilt_tie = between(1, 0.2F, time.within(0.4F, 0.7F)),
                            .finish_tie = between(0.1F, 0.025F, coarseness) * decay,
                            .decisiveness = time.progress > 0.4F ? 0.005F * decay : 0,
                            .dark_to_paint = 0.05F * decay,
                            .rough_to_paint = 0.5F * decay,
                            .dullest_metal = must_be_polished ? 0.4F : 0.6F,
                            // Or else glossy wood among its surroundings settles at half a metal.
                            .any_to_paint = must_be_polished ? 0.005F * decay : 0};
  processor_.run(JoinGroup{view(), grouping}, points_.size());
  processor_.run(StepMaterial{view(), grouping, rates}, points_.size());
  processor_.run(ClearGroup{view()}, owners_.size());
}

LinearImage MaterialModel::map(MaterialView::MapName name) const {
  const std::size_t count = layout_.shown.size();
  LinearImage image{layout_.size, layout_.size, large_vector<Texel>(count)};
  processor_.executor->copy(image.texels.data(), texels_.data() + name * count,
                            count * sizeof(Texel));
  parallel_for(count, 1 << 14, [&](std::size_t i) {
    const std::uint32_t source = layout_.texels[layout_.shown[i]];
    if (source != i) image.texels[i] = image.texels[source];
  });
  return image;
}

void MaterialModel::write_to(Mesh& mesh) const {
  const LinearImage base_color = map(MaterialView::kBaseColor);
  mesh.texture = layout_.size < mesh.texture.size ? with_detail_of(mesh.texture, base_color)
                                                  : texture_of(base_color, Encoding::kSrgb);
  mesh.roughness_metalness = texture_of(map(MaterialView::kFinish), Encoding::kLinear);
  mesh.normal_map = texture_of(map(MaterialView::kNormal), Encoding::kLinear);
}

}  // namespace hashlight::fitting
