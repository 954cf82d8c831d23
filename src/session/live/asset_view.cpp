#include "session/live/asset_view.h"

#include <array>
#include <cmath>

#include "hashlight/mesh_model.h"
#include "image/srgb.h"

namespace hashlight::live {
namespace {

/// `channel` is shown as grey, if there is one.
LinearImage decoded(const Texture& texture, bool is_srgb, std::optional<int> channel = {}) {
  std::array<float, 256> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const float share = static_cast<float>(i) / 255;
    values[i] = is_srgb ? srgb_to_linear(share) : share;
  }
  LinearImage image{texture.size, texture.size};
  image.texels.reserve(texture.texels.size());
  for (const Srgb8& texel : texture.texels) {
    const auto at = [&](int own) { return values[texel[channel.value_or(own)]]; };
    image.texels.push_back({{at(0), at(1), at(2)}, 1});
  }
  return image;
}

/// A map is shown unlit, with its bytes as the screen's.
MeshScene scene_showing(const Mesh& mesh, AssetMap map) {
  MeshScene scene{.normals = mesh.normals,
                  .uvs = mesh.uvs,
                  .faces = mesh.faces,
                  .face_materials = std::vector<std::uint32_t>(mesh.faces.size()),
                  .origin = mesh.positions.front(),
                  .up = mesh.up};
  for (const Vec3d position : mesh.positions) {
    scene.positions.push_back((position - scene.origin).as<float>());
  }
  const auto use = [&](LinearImage image) {
    scene.textures.push_back(std::move(image));
    return TextureUse{static_cast<int>(scene.textures.size()) - 1, Wrap::kClamp, Wrap::kClamp};
  };
  const Texture flat{1, {{128, 128, 255}}};
  const Texture& normals = mesh.normal_map.size > 0 ? mesh.normal_map : flat;
  Material material{.type = MaterialType::kUnlit, .roughness = 1, .metalness = 1};
  switch (map) {
    case AssetMap::kLit:
      material.type = MaterialType::kMetallicRoughness;
      material.roughness_metalness_texture = use(decoded(mesh.roughness_metalness, false));
      if (&normals != &flat) material.normal_texture = use(decoded(normals, false));
      [[fallthrough]];
    case AssetMap::kBaseColor:
      material.albedo_texture = use(decoded(mesh.texture, true));
      break;
    case AssetMap::kRoughness:
      material.albedo_texture = use(decoded(mesh.roughness_metalness, true, 1));
      break;
    case AssetMap::kMetalness:
      material.albedo_texture = use(decoded(mesh.roughness_metalness, true, 2));
      break;
    case AssetMap::kNormals:
      material.albedo_texture = use(decoded(normals, true));
      break;
  }
  scene.materials = {material};
  return scene;
}

}  // namespace

LinearImage turned_environment(const LinearImage& map, float degrees) {
  const double turns = degrees / 360.0;
  const double shift = (turns - std::floor(turns)) * map.width;
  const auto whole = static_cast<int>(shift);
  const auto part = static_cast<float>(shift - whole);
  LinearImage turned = map;
  for (std::size_t row = 0; row < map.texels.size(); row += map.width) {
    const auto at = [&](int x) { return map.texels[row + (x + whole) % map.width].rgb; };
    for (int x = 0; x < map.width; ++x) {
      turned.texels[row + x].rgb = at(x) * (1 - part) + at(x + 1) * part;
    }
  }
  return turned;
}

bool AssetView::replaces_model() const {
  if (!wanted_.asset || !wanted_.look) return model_.has_value();
  return !model_ || wanted_.asset != shown_.asset || wanted_.look->map != shown_.look->map;
}

void AssetView::update(const TestbedSetup& setup) {
  if (replaces_model()) model_.reset();
  shown_ = wanted_;
  if (!shown_.asset || !shown_.look) return;
  const AssetLook& look = *shown_.look;
  if (!model_) {
    model_.emplace(
        TestbedSetup{.snapshot = "asset"},
        std::make_unique<MeshModel>(LoadedMesh{scene_showing(shown_.asset->mesh, look.map)},
                                    setup.backend, setup.max_device_mib));
  }
  if (look.map != AssetMap::kLit) return;
  MeshModel& mesh = *model_->as<MeshModel>();
  mesh.set_environment(turned_environment(
      look.environment ? *look.environment : shown_.asset->environment, look.degrees));
  mesh.show_environment(look.show_environment);
}

}  // namespace hashlight::live
