#include "path_tracer/device_materials.h"

#include <algorithm>
#include <numeric>

#include "core/fail.h"

namespace hashlight::tracing {
namespace {

/// The place of a material's albedo, which its emission and its finish follow.
std::uint32_t constants_of(std::size_t material) { return kScatteringPlace + 1 + 3 * material; }

float fixed_metalness(MaterialType type) {
  if (type == MaterialType::kMetallicRoughness) return -1;
  return type == MaterialType::kConductor ? 1 : 0;
}

}  // namespace

BsdfKind bsdf_kind(const Material& material) {
  // Refraction's half vector does not exist for an index of 1.
  BsdfKind kind{.ior = greater(material.ior, 1.001F), .scattering = Scattering::kMicrofacet};
  switch (material.type) {
    case MaterialType::kLambert:
      kind.scattering = Scattering::kLambert;
      break;
    case MaterialType::kConductor:
      kind.schlick = true;
      break;
    case MaterialType::kSmoothDielectric:
      kind.scattering = Scattering::kSmoothGlass;
      [[fallthrough]];
    case MaterialType::kRoughDielectric:
      kind.transmission = 1;
      kind.refracts = true;
      break;
    case MaterialType::kRoughPlastic:
      kind.coated = true;
      break;
    case MaterialType::kMetallicRoughness:
      kind.specular = material.specular;
      kind.transmission = material.transmission;
      kind.refracts = material.transmission > 0 && !material.thin_walled;
      kind.schlick = !kind.refracts;  // Schlick's curve lacks total internal reflection.
      if (kind.refracts) kind.specular = 1;
      break;
    case MaterialType::kUnlit:
      kind.scattering = Scattering::kNone;
      break;
  }
  return kind;
}

void DeviceMaterials::update(const MeshScene& scene, const LinearImage& environment,
                             const std::vector<bool>& changed) {
  const std::size_t count = scene.textures.size() + 1;
  const auto image = [&](std::size_t i) -> const LinearImage& {
    return i < scene.textures.size() ? scene.textures[i] : environment;
  };
  std::vector<std::size_t> by_size(count);
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(by_size, {}, [&](std::size_t i) { return image(i).texels.size(); });
  std::vector<Placement> places(count);
  std::size_t end = constants_of(scene.materials.size());
  for (const std::size_t i : by_size) {
    places[i] = {image(i).width, image(i).height, static_cast<std::uint32_t>(end)};
    end += places[i].size();
  }
  if (end > INT32_MAX) fail("the textures have over 2^31 texels together; use smaller ones");

  const bool moved = places != images_;
  if (moved) images_.clear();  // They stay unknown if the allocation fails.
  texels_.resize(end);
  images_ = places;
  for (std::size_t i = 0; i < count; ++i) {
    if (moved || changed[i]) texels_.write(images_[i].first, image(i).texels);
  }

  std::vector<PackedMaterial> packed;
  for (const Material& material : scene.materials) packed.push_back(pack(material, packed.size()));
  const TextureUse globe{static_cast<int>(count) - 1, Wrap::kRepeat, Wrap::kClamp};
  packed.push_back({.emission = map_of({1, 1, 1}, globe, 0)});
  materials_.assign(packed);
  has_alpha_ = std::ranges::any_of(scene.materials, [](const Material& material) {
    return material.alpha_mode != AlphaMode::kOpaque;
  });
}

Map DeviceMaterials::map_of(Vec3 factor, const TextureUse& use,
                            std::uint32_t constant_place) const {
  if (use.index < 0) return {.factor = factor, .first = constant_place};
  const Placement& image = images_[use.index];
  return {factor, image.width, image.height, image.first, use.wrap_u, use.wrap_v, use.nearest};
}

PackedMaterial DeviceMaterials::pack(const Material& material, std::size_t index) const {
  const std::uint32_t place = constants_of(index);
  const bool unlit = material.type == MaterialType::kUnlit;
  const Map albedo = map_of(material.albedo, material.albedo_texture, place);
  return {bsdf_kind(material),
          albedo,
          unlit ? albedo : map_of(material.emission, material.emission_texture, place + 1),
          map_of({0, material.roughness, material.metalness}, material.roughness_metalness_texture,
                 place + 2),
          map_of({1, 1, 1}, material.normal_texture, 0),
          material.normal_scale,
          fixed_metalness(material.type),
          unlit,
          material.alpha_mode,
          material.alpha,
          material.alpha_cutoff};
}

void DeviceMaterials::describe(SceneView& view) const {
  view.texels = texels_.data();
  view.materials = materials_.data();
  view.has_alpha = has_alpha_;
  view.environment_map = &materials_.data()[materials_.size() - 1].emission;
}

SceneGradient DeviceMaterials::unpack(const Array<Texel>& gradients) const {
  const std::size_t materials = materials_.size() - 1;
  const std::vector<Texel> constants = gradients.read(0, constants_of(materials));
  SceneGradient result{.absorption = constants[kAbsorptionPlace].rgb,
                       .scattering = constants[kScatteringPlace].rgb};
  for (std::size_t i = 0; i < materials; ++i) {
    const Texel* const own = &constants[constants_of(i)];
    result.materials.push_back({own[0].rgb, own[1].rgb, own[2].rgb.y, own[2].rgb.z});
  }
  const Placement& map = images_.back();
  result.environment = {map.width, map.height, gradients.read(map.first, map.size())};
  return result;
}

}  // namespace hashlight::tracing
