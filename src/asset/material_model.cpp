#include "asset/material_model.h"

#include "asset/maps.h"
#include "asset/tune.h"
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

std::vector<Vec3> in_unit_cube(std::span<const Vec3d> positions) {
  double reach = 1e-30;
  Vec3d middle;
  for (const Vec3d position : positions) middle += position / static_cast<double>(positions.size());
  for (const Vec3d position : positions) reach = greater(reach, length(position - middle));
  std::vector<Vec3> places;
  for (const Vec3d position : positions)
    places.push_back(((position - middle) / (2 * reach)).as<float>());
  return places;
}

/// Between `from` and `to`, with a logarithm that is linear in `share`.
float between(float from, float to, float share) { return from * std::pow(to / from, share); }

}  // namespace

MaterialModel::MaterialModel(const Processor& processor, const Mesh& mesh, int size)
    : processor_(processor),
      layout_(layout_of(mesh, size)),
      points_(*processor.executor),
      texels_(processor.zeros<Texel>(MaterialView::kMaps * layout_.shown.size())),
      gradients_(processor.zeros<Texel>(texels_.size())),
      owners_(processor.zeros<std::uint32_t>(layout_.shown.size() / 2 + 1)),
      groups_(processor.zeros<MaterialGroup>(owners_.size())),
      material_(*processor.executor) {
  const LinearImage baked = shrunk(mesh.texture, size, Encoding::kSrgb);
  std::vector<float> brightnesses;
  for (std::size_t i = 0; i < layout_.texels.size(); i += 1 + layout_.texels.size() / 10'000)
    brightnesses.push_back(max_component(baked.texels[layout_.texels[i]].rgb));
  first_brightness_ =
      greater(quantile(brightnesses, 0.9, std::identity()), 0.01) / tune("PAINT", 0.75F);
  texels_.write(MaterialView::kRadiance * baked.texels.size(), baked.texels);
  points_.assign(first_points(mesh, baked));
  processor.run(StepMaterial{view()}, points_.size());

  const auto map_of = [&](MaterialView::MapName name) {
    return Map{{1, 1, 1}, size, size, name * view().map_size, Wrap::kClamp, Wrap::kClamp};
  };
  material_.assign(
      std::vector<PackedMaterial>{{.kind = bsdf_kind({.type = MaterialType::kMetallicRoughness}),
                                   .albedo = map_of(MaterialView::kBaseColor),
                                   .emission = map_of(MaterialView::kRadiance),
                                   .finish = map_of(MaterialView::kFinish),
                                   .normal = map_of(MaterialView::kNormal),
                                   .fixed_metalness = -1}});
}

std::vector<MaterialPoint> MaterialModel::first_points(const Mesh& mesh,
                                                       const LinearImage& baked) const {
  const std::vector<Vec3> places = in_unit_cube(mesh.positions);
  const LinearImage normals = mesh.normal_map.size == 0 || tune("KEEPNM", 1) == 0
                                  ? LinearImage::filled(layout_.size, layout_.size, {0.5F, 0.5F, 1})
                                  : shrunk(mesh.normal_map, layout_.size, Encoding::kLinear);
  const Vec3 finish{0, tune("ROUGH0", 0.5F), tune("METAL0", 0.3F)};
  const float flatten = tune("FLATTEN", 0.5F);
  auto points = large_vector<MaterialPoint>(layout_.points.size());
  parallel_for(points.size(), 1 << 12, [&](std::size_t i) {
    const std::uint32_t texel = layout_.texels[i];
    const Vec3 color = each(baked.texels[texel].rgb / first_brightness_,
                            [](float v) { return std::log(v + kAlbedoFloor); });
    const Vec3 normal = normals.texels[texel].rgb * 2 - 1;
    points[i] = {.place = layout_.points[i].of(mesh.faces, places),
                 .texel = texel,
                 .color = color - (mean(color) - std::log(0.35F)) * flatten,
                 .finish = finish,
                 .tilt = Vec3{normal.x, normal.y, 0} / greater(normal.z, 0.3F)};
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

void MaterialModel::step(std::uint32_t seed, float progress, float own_rate) {
  Random random(seed, 0);
  const float freeing = clamp((progress - tune("FREEAT", 0.7F)) / 0.2F, 0.0F, 1.0F);
  const float coarseness = random.uniform();
  const float finest = lesser(tune("FINEST", 128), layout_.size / 8.0F);
  const float cells = between(finest, mix(1, tune("ENDCELLS", 4), freeing), coarseness);
  const float width =
      between(tune("WIDTH0", 2), tune("WIDTH1", 0.7F), lesser(progress / 0.6F, 1.0F)) *
      between(0.5F, 2, random.uniform());
  const Mat3 turn = basis_around(sample_sphere(uniform2(random)));
  const Grouping grouping{seed,
                          {turn.x * cells, turn.y * cells, turn.z * cells},
                          random.uniform3(),
                          random.uniform3(),
                          1 / width,
                          tune("HUE", 2) / width,
                          static_cast<std::uint32_t>(1 + points_.size() / 200'000 / square(cells))};
  const float decay = between(1, tune("DECAY", 0.1F), clamp((progress - 0.6F) / 0.4F, 0.0F, 1.0F));
  const MaterialRates rates{
      .own_color = own_rate * decay,
      .tilt = tune("TILT", 0.3F) * own_rate * decay,
      .radiance = tune("CACHE", 0.05F),
      .shared = Vec3{tune("GCOLOR", 0.05F), tune("GROUGH", 0.04F), tune("GMETAL", 0.08F)} * decay,
      .color_tie = between(tune("TIE0", 0.1F), tune("TIE1", 0.01F), freeing),
      .tilt_tie = between(tune("TILTTIE0", 1), tune("TILTTIE", 0.1F),
                          clamp((progress - 0.4F) / 0.3F, 0.0F, 1.0F)),
      .finish_tie = tune("FTIE", 0.1F) * between(1, tune("FTIEFAR", 0.1F), coarseness) * decay,
      .decisiveness = progress > 0.4F ? tune("DECIDE", 0.005F) * decay : 0,
      .few_pixels = tune("FEW", 10),
      .darkest_metal = tune("DARK", 0.25F),
      .dark_push = progress > tune("DARKAT", 0.4F) ? tune("DPUSH", 0.1F) * decay : 0};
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
