#include "path_tracer/checks.h"

#include <algorithm>
#include <bit>

#include "core/fail.h"
#include "path_tracer/executor.h"

namespace hashlight::tracing {
namespace {

/// The square of a face's area must fit in a float.
constexpr float kLargestCoordinate = 1e9F;
constexpr std::size_t kMostFaces = std::size_t{1} << 27;

bool is_coordinate(Vec3 v) { return is_within(v, -kLargestCoordinate, kLargestCoordinate); }

void check_count(std::size_t given, std::size_t count, std::string_view name) {
  if (given != count) fail("the mesh has {} {} for {} vertices; give one each", given, name, count);
}

bool has_bad_texel(Executor& executor, const CountBadTexels& job, std::size_t count) {
  executor.finish();
  executor.run(job, count);
  return executor.finish() > 0;
}

[[noreturn]] void fail_on_colors(std::string_view name) {
  fail("{} has a colour that is negative or not finite; clamp it", name);
}

void check_faces(const MeshScene& scene) {
  if (scene.faces.size() > kMostFaces || scene.positions.size() > 3 * kMostFaces) {
    fail("the mesh has over {} faces, or three times as many vertices; simplify it", kMostFaces);
  }
  if (scene.face_materials.size() != scene.faces.size()) {
    fail("the mesh has {} face materials for {} faces; give one each", scene.face_materials.size(),
         scene.faces.size());
  }
  for (std::size_t i = 0; i < scene.faces.size(); ++i) {
    if (const std::uint32_t last = std::ranges::max(scene.faces[i]);
        last >= scene.positions.size()) {
      fail("face {} names vertex {} of {}; correct the index", i, last, scene.positions.size());
    }
    if (scene.face_materials[i] >= scene.materials.size()) {
      fail("face {} names material {} of {}; correct the index", i, scene.face_materials[i],
           scene.materials.size());
    }
  }
}

}  // namespace

void check_scene(const MeshScene& scene) {
  const std::size_t vertices = scene.positions.size();
  check_vertex_values(scene.positions, vertices, "positions");
  if (!scene.normals.empty()) check_vertex_values(scene.normals, vertices, "normals");
  if (!scene.colors.empty()) check_vertex_values(scene.colors, vertices, "colours");
  if (!std::ranges::all_of(scene.colors, [](Vec3 color) { return min_component(color) >= 0; })) {
    fail("one of the mesh's colours is negative; correct it");
  }
  if (!scene.uvs.empty()) check_count(scene.uvs.size(), vertices, "texture coordinates");
  if (!std::ranges::all_of(scene.uvs, [](Vec2 uv) { return is_coordinate({uv.x, uv.y, 0}); })) {
    fail("one of the mesh's texture coordinates is not finite, or beyond 1e9; correct it");
  }
  check_faces(scene);
  for (std::size_t i = 0; i < scene.materials.size(); ++i) {
    check_material(scene.materials[i], i, scene.textures.size());
  }
  for (std::size_t i = 0; i < scene.textures.size(); ++i) {
    check_image(scene.textures[i], fmt::format("texture {}", i));
  }
  if (!(length(scene.origin) < 1e15) || !(length(scene.up) > 1e-9 && length(scene.up) < 1e9)) {
    fail("the mesh's origin is not finite, or its up is no direction; correct it");
  }
}

void check_material(const Material& material, std::size_t index, std::size_t textures) {
  const auto require = [&](bool holds, std::string_view cause) {
    if (!holds) fail("material {}: {}; correct it", index, cause);
  };
  require(material.type <= MaterialType::kUnlit, "its type is unknown");
  require(is_within(material.albedo, 0, kBrightest), "its albedo is negative or not finite");
  require(is_within(material.emission, 0, kBrightest), "its emission is negative or not finite");
  require(is_within(material.roughness, 0, 1), "its roughness is not from 0 to 1");
  require(is_within(material.metalness, 0, 1), "its metalness is not from 0 to 1");
  require(is_within(material.specular, 0, 1), "its specular factor is not from 0 to 1");
  require(is_within(material.transmission, 0, 1), "its transmission is not from 0 to 1");
  require(is_within(material.ior, 1, 1000), "its index of refraction is not from 1 to 1000");
  require(is_within(material.normal_scale, -1e6F, 1e6F), "its normal scale is out of range");
  require(material.alpha_mode <= AlphaMode::kBlend, "its alpha mode is unknown");
  require(is_within(material.alpha, 0, 1), "its alpha is not from 0 to 1");
  require(material.alpha_cutoff >= 0, "its alpha cutoff is negative or no number");
  for (const TextureUse& use : {material.albedo_texture, material.emission_texture,
                                material.roughness_metalness_texture, material.normal_texture}) {
    require(use.index >= -1 && use.index < static_cast<std::int64_t>(textures),
            fmt::format("it names texture {} of {}", use.index, textures));
    require(use.wrap_u <= Wrap::kMirror && use.wrap_v <= Wrap::kMirror, "a wrap mode is unknown");
  }
}

void check_vertex_values(std::span<const Vec3> values, std::size_t count, std::string_view name) {
  check_count(values.size(), count, name);
  if (!std::ranges::all_of(values, [](Vec3 v) { return is_coordinate(v); })) {
    fail("one of the mesh's {} is not finite, or beyond 1e9; correct it", name);
  }
}

void check_image(const LinearImage& image, std::string_view name) {
  if (image.width < 1 || image.height < 1 ||
      image.texels.size() != std::size_t{1} * image.width * image.height) {
    fail("{} is {}x{} and has {} texels; give one for each place", name, image.width, image.height,
         image.texels.size());
  }
  if (!std::ranges::all_of(
          image.texels, [](const Texel& texel) { return is_within(texel.rgb, 0, kBrightest); })) {
    fail_on_colors(name);
  }
}

void check_image(Executor& executor, DeviceImage<const Texel> image, std::string_view name) {
  if (has_bad_texel(executor, {image.texels}, image.size())) fail_on_colors(name);
}

void check_size(DeviceImage<const Texel> image, int width, int height, std::string_view name) {
  if (image.width != width || image.height != height || image.texels == nullptr) {
    fail("{} must have the size {}x{}", name, width, height);
  }
  if (std::bit_cast<std::uintptr_t>(image.texels) % alignof(Texel) != 0) {
    fail("{} must start at a multiple of {} bytes; give a copy of it", name, alignof(Texel));
  }
}

void check_medium(const Medium& medium) {
  if (!is_within(medium.absorption, 0, kBrightest) ||
      !is_within(medium.scattering, 0, kBrightest)) {
    fail("one of the medium's coefficients is negative or not finite; correct it");
  }
  const auto [low, high] = medium.bounds;
  if (!is_coordinate(low) || !is_coordinate(high) || !(min_component(high - low) > 0)) {
    fail("the medium's bounds are empty or not finite; give the box that it fills");
  }
}

void check_options(const TraceOptions& options) {
  if (options.samples_per_pixel < 1 || options.samples_per_pixel > 1 << 24) {
    fail("cannot render: the samples a pixel must be from 1 to {}", 1 << 24);
  }
  if (options.bounces < 1 || options.bounces > kMaxBounces) {
    fail("cannot render: the bounces must be from 1 to {}", kMaxBounces);
  }
  if (options.strategy > Strategy::kMis) fail("cannot render: the strategy is unknown");
  if (!std::isfinite(options.aperture + options.focus_distance) || options.focus_distance <= 0) {
    fail("cannot render: the aperture or the focus distance is not finite and positive");
  }
}

void check_texture_gradients(std::span<const DeviceImage<Texel>> gradients,
                             const MeshScene& scene) {
  if (gradients.size() != scene.textures.size()) {
    fail("got {} images for the gradients of {} textures; give one each", gradients.size(),
         scene.textures.size());
  }
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    const auto [width, height, texels] = gradients[i];
    if (texels == nullptr) continue;
    check_size({width, height, texels}, scene.textures[i].width, scene.textures[i].height,
               fmt::format("the gradient of texture {}", i));
  }
}

void check_gradient_size(const LinearImage& gradient, const Camera& camera) {
  const Intrinsics& size = camera.intrinsics;
  if (gradient.width != size.width || gradient.height != size.height ||
      gradient.texels.size() != std::size_t{1} * size.width * size.height) {
    fail("the pixels' gradient must have the camera's size, {}x{}", size.width, size.height);
  }
}

void check_pixel_gradient(Executor& executor, DeviceImage<const Texel> gradient,
                          const Camera& camera) {
  check_size(gradient, camera.intrinsics.width, camera.intrinsics.height, "the pixels' gradient");
  if (has_bad_texel(executor, {gradient.texels, true}, gradient.size())) {
    fail("a pixel's gradient is not finite; check the loss");
  }
}

}  // namespace hashlight::tracing
