#include "path_tracer/device_lights.h"

#include <algorithm>

#include "device/parallel.h"
#include "math/rotation.h"
#include "path_tracer/alias_table.h"

namespace hashlight::tracing {
namespace {

/// The mean of a face's emission texture, from about one point for every few texels.
Vec3 mean_emission_texel(const MeshScene& scene, const TextureUse& use, const Face& face) {
  const LinearImage& texture = scene.textures[use.index];
  const Map map{{1, 1, 1}, texture.width, texture.height, 0, use.wrap_u, use.wrap_v, use.nearest};
  const Corners<float> uvs =
      SceneView{.uvs = scene.uvs.empty() ? nullptr : scene.uvs.data()}.uv_corners(
          {face[0], face[1], face[2]});
  const float texels = length(uvs.area_normal()) / 2 * static_cast<float>(texture.texels.size());
  const int points = static_cast<int>(clamp(texels / 4, 8.0F, 1024.0F));
  Random random(0, face[0]);
  Vec3 sum;
  for (int i = 0; i < points; ++i) {
    const Vec3 uv = uvs.at(sample_triangle(uniform2(random)));
    sum += map.at(texture.texels.data(), Uv<float>{uv.x, uv.y});
  }
  return sum / static_cast<float>(points);
}

float area_of(const MeshScene& scene, std::size_t index) {
  const auto [a, b, c] = scene.faces[index];
  return length(corners_of(scene.positions.data(), {a, b, c}).area_normal()) / 2;
}

/// An unlit face is a picture, and too dim to be worth a light's samples.
float power_of(const MeshScene& scene, std::size_t index) {
  const Material& material = scene.materials[scene.face_materials[index]];
  if (material.emission == Vec3{} || material.type == MaterialType::kUnlit) return 0;
  const Face& face = scene.faces[index];
  Vec3 emission = material.emission;
  if (material.emission_texture.index >= 0) {
    emission = emission * mean_emission_texel(scene, material.emission_texture, face);
  }
  return lesser(mean(emission) * area_of(scene, index), kFar);
}

/// For each texel of a row, the mean over its area of what bilinear interpolation shows.
std::vector<float> row_brightness(const LinearImage& map, int y) {
  const auto blend = [](float before, float here, float after) {
    return 0.75F * here + 0.125F * (before + after);
  };
  std::vector<float> columns(map.width), row(map.width);
  for (int x = 0; x < map.width; ++x) {
    const auto at = [&](int line) {
      return mean(map.texels[std::size_t{1} * clamp(line, 0, map.height - 1) * map.width + x].rgb);
    };
    columns[x] = blend(at(y - 1), at(y), at(y + 1));
  }
  for (int x = 0; x < map.width; ++x) {
    row[x] =
        blend(columns[(x + map.width - 1) % map.width], columns[x], columns[(x + 1) % map.width]);
  }
  return row;
}

}  // namespace

void DeviceLights::update_emitters(const MeshScene& scene) {
  std::vector<float> chances(scene.faces.size());
  parallel_for(chances.size(), 4096, [&](std::size_t i) { chances[i] = power_of(scene, i); });
  std::vector<int> faces;
  std::vector<float> powers;
  for (std::size_t i = 0; i < chances.size(); ++i) {
    if (chances[i] == 0) continue;
    faces.push_back(static_cast<int>(i));
    powers.push_back(chances[i]);
  }
  const AliasTable table(powers);
  for (std::size_t i = 0; i < faces.size(); ++i) chances[faces[i]] = table.chances[i];
  emitter_table_.assign(table.entries);
  emitter_faces_.assign(faces);
  if (faces.empty()) return;
  face_chances_.assign(chances);
  surface_radiance_ = table.total / parallel_sum(chances.size(), 4096,
                                                 [&](std::size_t i) { return area_of(scene, i); });
}

void DeviceLights::update_environment(const LinearImage& map, Vec3d up) {
  environment_ = {map.width, map.height, turn_between(normalize(up), {0, 0, 1}).as<float>()};
  const std::size_t width = map.width;
  const auto texel_solid_angle = [&](std::size_t y) {
    const double step = std::numbers::pi / map.height;
    return 4 * std::numbers::pi / map.width * std::sin((static_cast<double>(y) + 0.5) * step) *
           std::sin(step / 2);
  };
  std::vector<AliasEntry> columns(map.texels.size());
  std::vector<float> densities(map.texels.size()), row_powers(map.height);
  parallel_for(map.height, 16, [&](std::size_t y) {
    const AliasTable row(row_brightness(map, static_cast<int>(y)));
    std::ranges::copy(row.entries, &columns[y * width]);
    std::ranges::copy(row.chances, &densities[y * width]);
    row_powers[y] = static_cast<float>(row.total * texel_solid_angle(y));
  });
  const AliasTable rows(row_powers);
  for (std::size_t y = 0; y < row_powers.size(); ++y) {
    const auto scale = static_cast<float>(rows.chances[y] / texel_solid_angle(y));
    for (float& density : std::span(densities).subspan(y * width, width)) density *= scale;
  }
  environment_radiance_ = rows.total / (4 * std::numbers::pi);
  rows_.assign(rows.entries);
  columns_.assign(columns);
  densities_.assign(densities);
}

void DeviceLights::describe(SceneView& view) const {
  const auto emitters = static_cast<std::uint32_t>(emitter_faces_.size());
  view.emitters = {emitters, emitter_table_.data(), emitter_faces_.data(), face_chances_.data()};
  view.environment = environment_;
  view.environment.rows = rows_.data();
  view.environment.columns = columns_.data();
  view.environment.densities = densities_.data();
  view.environment_chance = environment_radiance_ > 0 ? 1 : 0;
  if (emitters == 0 || environment_radiance_ == 0) return;
  // Walls may hide either kind of light, so they share evenly unless the emitters are far weaker.
  const double emitters_chance = 4 * std::sqrt(surface_radiance_ / environment_radiance_);
  view.environment_chance = static_cast<float>(1 - clamp(emitters_chance, 0.1, 0.5));
}

}  // namespace hashlight::tracing
