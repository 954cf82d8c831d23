// Small scenes for the path tracer's tests. In all of them +z is up.
#pragma once

#include <functional>

#include "hashlight/path_tracer.h"
#include "math/random.h"
#include "math/rotation.h"
#include "math/scalar.h"

namespace hashlight::testing {

/// A run of a scene's vertices.
struct Part {
  std::size_t begin = 0, end = 0;
};

/// Adds a sheet of `columns` × `rows` cells, whose point at each (u, v) `place` gives.
inline Part add_sheet(MeshScene& scene, const Material& material, int columns, int rows,
                      const std::function<Vec3(float, float)>& place) {
  const auto first = static_cast<std::uint32_t>(scene.positions.size());
  for (int y = 0; y <= rows; ++y) {
    for (int x = 0; x <= columns; ++x) {
      const Vec2 uv{static_cast<float>(x) / columns, static_cast<float>(y) / rows};
      scene.uvs.push_back(uv);
      scene.positions.push_back(place(uv.x, uv.y));
      scene.normals.emplace_back();
      if (x == columns || y == rows) continue;
      const std::uint32_t corner = first + y * (columns + 1) + x, below = corner + columns + 1;
      scene.faces.push_back({corner, below, corner + 1});
      scene.faces.push_back({corner + 1, below, below + 1});
    }
  }
  scene.face_materials.resize(scene.faces.size(), scene.materials.size());
  scene.materials.push_back(material);
  return {first, scene.positions.size()};
}

/// It faces along `right` × `up`, which reach from its centre to its sides.
inline Part add_quad(MeshScene& scene, const Material& material, Vec3 center, Vec3 right, Vec3 up) {
  return add_sheet(scene, material, 1, 1, [&](float u, float v) {
    return center + right * (2 * u - 1) + up * (1 - 2 * v);
  });
}

inline Part add_floor(MeshScene& scene, const Material& material, float reach, float height = 0) {
  return add_quad(scene, material, {0, 0, height}, {reach, 0, 0}, {0, reach, 0});
}

/// Its seam and its poles close exactly.
inline Vec3 on_globe(float u, float v) {
  const float ring = v == 1 ? 0 : std::sin(kPi * v), turn = u == 1 ? 0 : 2 * kPi * u;
  return {ring * std::cos(turn), ring * std::sin(turn), std::cos(kPi * v)};
}

inline Part add_ball(MeshScene& scene, const Material& material, Vec3 center, float radius,
                     int rows = 8, bool smooth = true) {
  const Part part = add_sheet(scene, material, 2 * rows, rows,
                              [&](float u, float v) { return center + on_globe(u, v) * radius; });
  for (std::size_t i = part.begin; smooth && i < part.end; ++i) {
    scene.normals[i] = normalize(scene.positions[i] - center);
  }
  return part;
}

inline std::vector<Vec3> shifted(std::vector<Vec3> values, Part part, Vec3 shift) {
  for (std::size_t i = part.begin; i < part.end; ++i) values[i] += shift;
  return values;
}

inline Vec3 sum_over(const std::vector<Vec3>& values, Part part) {
  Vec3 sum;
  for (std::size_t i = part.begin; i < part.end; ++i) sum += values[i];
  return sum;
}

/// `zoom` is the focal length over the picture's side.
inline Camera looking_at(Vec3d target, Vec3d from, int side, float zoom = 1.5F) {
  const auto size = static_cast<float>(side);
  return {{side, side, zoom * size, zoom * size, size / 2, size / 2},
          {rotation_with_z(normalize(from - target), {0, 0.01, 1}), from}};
}

inline LinearImage noise_image(int width, int height, std::uint32_t seed, float low, float high) {
  LinearImage image = LinearImage::filled(width, height, {});
  Random random(seed, 0);
  for (Texel& texel : image.texels) texel.rgb = random.uniform3() * (high - low) + low;
  return image;
}

inline TextureUse add_texture(MeshScene& scene, LinearImage image) {
  scene.textures.push_back(std::move(image));
  return {static_cast<int>(scene.textures.size()) - 1, Wrap::kClamp, Wrap::kClamp};
}

inline LinearImage white_sky() { return LinearImage::filled(1, 1, {1, 1, 1}); }

/// A dim, uneven sky with a broad sun high in it.
inline LinearImage sunny_sky() {
  LinearImage sky = noise_image(16, 8, 1, 0.05F, 0.3F);
  sky.texels[16 + 6].rgb = {30, 25, 20};
  return sky;
}

inline Vec3 mean_color(const LinearImage& image) {
  Vec3d sum;
  for (const Texel& texel : image.texels) sum += texel.rgb.as<double>();
  return (sum / static_cast<double>(image.texels.size())).as<float>();
}

/// The loss whose gradient is `weights`.
inline double inner_product(const LinearImage& weights, const LinearImage& image) {
  double sum = 0;
  for (std::size_t i = 0; i < image.texels.size(); ++i) {
    const Texel &a = weights.texels[i], &b = image.texels[i];
    sum += dot(a.rgb, b.rgb) + a.alpha * b.alpha;
  }
  return sum;
}

/// Weights that grow to the right and downwards, so that a loss notices movement.
inline LinearImage ramp(int side) {
  LinearImage image = LinearImage::filled(side, side, {});
  for (int i = 0; i < side * side; ++i) {
    const auto [y, x] = std::div(i, side);
    image.texels[i] = {Vec3{1, 0.7F, 0.4F} * (static_cast<float>(2 * x + y) / (3 * side))};
  }
  return image;
}

/// Every kind of material, texture and light at once.
struct Showroom {
  enum MaterialIndex : std::uint8_t { kFloor, kMetal, kPlastic, kFrosted, kGltf, kGlass, kLamp };
  enum TextureIndex : std::uint8_t { kAlbedo, kFinish, kNormals, kEmission };

  MeshScene scene;
  Camera camera = looking_at({0, 0, 0.3}, {0.3, -3.5, 2.5}, 16);
  Medium fog{{0.05F, 0.1F, 0.15F}, {0.2F, 0.15F, 0.1F}, {{-2, -2, -1}, {2, 2, 2}}};

  Showroom() {
    using enum MaterialType;
    const TextureUse albedo = add_texture(scene, noise_image(4, 4, 2, 0.3F, 0.9F));
    const TextureUse finish = add_texture(scene, noise_image(4, 4, 3, 0.4F, 0.8F));
    LinearImage bumps = noise_image(4, 4, 4, 0.4F, 0.6F);
    for (Texel& texel : bumps.texels) texel.rgb.z = 1;
    const TextureUse normals = add_texture(scene, bumps);
    const TextureUse emission = add_texture(scene, noise_image(2, 2, 5, 0.5F, 1));
    add_floor(scene, {.albedo_texture = albedo}, 2);
    add_ball(scene, {.type = kConductor, .albedo = {0.9F, 0.6F, 0.3F}}, {-0.8F, 0.5F, 0.4F}, 0.4F);
    add_ball(scene, {.type = kRoughPlastic, .albedo = {0.2F, 0.5F, 0.7F}}, {0, 0.7F, 0.4F}, 0.4F);
    add_ball(scene, {.type = kRoughDielectric}, {0.8F, 0.4F, 0.41F}, 0.4F);
    add_ball(scene,
             {.type = kMetallicRoughness,
              .albedo = {0.8F, 0.7F, 0.6F},
              .roughness = 1,
              .metalness = 1,
              .roughness_metalness_texture = finish,
              .normal_texture = normals},
             {-0.4F, -0.4F, 0.4F}, 0.4F);
    add_ball(scene, {.type = kSmoothDielectric}, {0.5F, -0.5F, 0.31F}, 0.3F);
    add_floor(scene, {.albedo = {}, .emission = {3, 3, 2}, .emission_texture = emission}, 0.7F,
              1.8F);
  }

  PathTracer tracer(BackendChoice backend = BackendChoice::kAuto) const {
    PathTracer made(scene, backend);
    made.set_environment(noise_image(8, 4, 6, 0.1F, 1));
    return made;
  }
};

}  // namespace hashlight::testing
