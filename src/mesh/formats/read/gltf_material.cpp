#include "core/names.h"
#include "math/scalar.h"
#include "mesh/formats/read/gltf_document.h"

namespace hashlight {
namespace {

/// What the known extensions have and a `Material` lacks. A white colour changes nothing.
constexpr std::pair<const char*, const char*> kIgnoredProperties[] = {
    {"KHR_materials_specular", "specularTexture"},
    {"KHR_materials_specular", "specularColorFactor"},
    {"KHR_materials_specular", "specularColorTexture"},
    {"KHR_materials_transmission", "transmissionTexture"},
    {"KHR_materials_volume", "attenuationColor"},
    {"KHR_materials_volume", "thicknessTexture"}};

/// Exporters round, so a value a little out of its range is brought back into it.
float factor_or(const JsonNode& node, double fallback, double low = 0, double high = 1) {
  return static_cast<float>(node ? clamp(node.number(), low, high) : fallback);
}

Wrap wrap_of(const JsonNode& mode) {
  constexpr int kClampToEdge = 33071, kMirroredRepeat = 33648;
  const double code = mode ? mode.number() : 0;
  return code == kClampToEdge ? Wrap::kClamp
                              : (code == kMirroredRepeat ? Wrap::kMirror : Wrap::kRepeat);
}

AlphaMode alpha_mode_of(const JsonNode& mode) {
  if (!mode || mode.text() == "OPAQUE") return AlphaMode::kOpaque;
  if (mode.text() == "MASK") return AlphaMode::kMask;
  if (mode.text() != "BLEND") mode.refuse("is not OPAQUE, MASK or BLEND; export the file again");
  return AlphaMode::kBlend;
}

UvMapping mapping_of(const JsonNode& use) {
  const JsonNode transform = use["extensions"]["KHR_texture_transform"];
  const JsonNode set = transform["texCoord"] ? transform["texCoord"] : use["texCoord"];
  return {set ? set.integer({0, 255}) : 0, numbers_or<2>(transform["offset"], {0, 0}),
          numbers_or<2>(transform["scale"], {1, 1}),
          factor_or(transform["rotation"], 0, -1e6, 1e6)};
}

class GltfTextures {
 public:
  std::optional<UvMapping> mapping;

  GltfTextures(GltfDocument& document, SceneBuilder& builder)
      : document_(document), builder_(builder) {}

  TextureUse read(const JsonNode& use, Encoding encoding) {
    if (!use) return {};
    if (!mapping) mapping = mapping_of(use);
    if (mapping != mapping_of(use)) {
      builder_.warn(
          "a material's textures have different coordinates, and all get its first one's");
    }
    const JsonNode texture = document_.follow(use["index"], "textures");
    const std::size_t source = document_.index(texture["source"], "images");
    const JsonNode image = document_.root()["images"].at(source);
    const bool is_file = image["uri"] && !image["uri"].text().starts_with("data:");
    const int index = builder_.add_texture(
        is_file ? tidy_path(image["uri"].text()) : fmt::format("images[{}]", source), encoding,
        [&] { return document_.image_bytes(image); });
    if (!texture["sampler"]) return {index};
    const JsonNode sampler = document_.follow(texture["sampler"], "samplers");
    constexpr int kNearest = 9728;
    return {index, wrap_of(sampler["wrapS"]), wrap_of(sampler["wrapT"]),
            sampler["magFilter"] && sampler["magFilter"].number() == kNearest};
  }

 private:
  GltfDocument& document_;
  SceneBuilder& builder_;
};

void read_extensions(const JsonNode& extensions, Material& material, SceneBuilder& builder) {
  const JsonNode specular = extensions["KHR_materials_specular"];
  const JsonNode transmission = extensions["KHR_materials_transmission"];
  const JsonNode volume = extensions["KHR_materials_volume"];
  material.specular = factor_or(specular["specularFactor"], 1);
  material.transmission = factor_or(transmission["transmissionFactor"], 0);
  material.thin_walled = factor_or(volume["thicknessFactor"], 0) == 0;
  // An index of 0 stands for an infinite one.
  const float ior = factor_or(extensions["KHR_materials_ior"]["ior"], 1.5, 0, 1000);
  material.ior = ior == 0 ? 1000 : greater(ior, 1.0F);
  const JsonNode strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"];
  material.emission = material.emission * factor_or(strength, 1, 0, 1e9);

  for (const auto& [extension, key] : kIgnoredProperties) {
    const JsonNode property = extensions[extension][key];
    if (property && property.json() != nlohmann::json{1, 1, 1}) {
      builder.warn(fmt::format("{} of {} is ignored", key, extension));
    }
  }
}

}  // namespace

Vec2 UvMapping::apply(Vec3d uv) const {
  const double u = uv.x * scale[0], v = uv.y * scale[1];
  return {static_cast<float>(offset[0] + u * std::cos(rotation) + v * std::sin(rotation)),
          static_cast<float>(offset[1] - u * std::sin(rotation) + v * std::cos(rotation))};
}

GltfMaterial read_gltf_material(GltfDocument& document, const JsonNode& material,
                                SceneBuilder& builder) {
  GltfTextures textures(document, builder);
  const JsonNode pbr = material["pbrMetallicRoughness"];
  const auto [red, green, blue, alpha] =
      numbers_or<4>(pbr["baseColorFactor"], {1, 1, 1, 1}, {0, 1e3});
  Material made{.type = MaterialType::kUnlit,
                .albedo = Vec3d{red, green, blue}.as<float>(),
                .albedo_texture = textures.read(pbr["baseColorTexture"], Encoding::kSrgb),
                .alpha_mode = alpha_mode_of(material["alphaMode"]),
                .alpha = static_cast<float>(lesser(alpha, 1.0)),
                .alpha_cutoff = factor_or(material["alphaCutoff"], 0.5, 0, 2)};
  if (material["extensions"]["KHR_materials_unlit"]) return {made, textures.mapping};

  made.type = MaterialType::kMetallicRoughness;
  made.roughness = factor_or(pbr["roughnessFactor"], 1);
  made.metalness = factor_or(pbr["metallicFactor"], 1);
  made.roughness_metalness_texture =
      textures.read(pbr["metallicRoughnessTexture"], Encoding::kLinear);
  made.normal_texture = textures.read(material["normalTexture"], Encoding::kLinear);
  made.normal_scale = factor_or(material["normalTexture"]["scale"], 1, -1e3, 1e3);
  const auto glow = numbers_or<3>(material["emissiveFactor"], {0, 0, 0}, {0, 1e6});
  made.emission = Vec3d{glow[0], glow[1], glow[2]}.as<float>();
  made.emission_texture = textures.read(material["emissiveTexture"], Encoding::kSrgb);
  read_extensions(material["extensions"], made, builder);
  return {made, textures.mapping};
}

}  // namespace hashlight
