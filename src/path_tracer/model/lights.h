// Emitting faces and the environment: drawing a point on them, and what a ray finds of them.
#pragma once

#include "hashlight/path_tracer.h"
#include "path_tracer/model/surface.h"

namespace hashlight::tracing {

/// A place that light comes from, as seen from some point.
struct Light {
  Hit hit;  ///< None for the environment.
  Vec3 direction;
  Vec3 end;       ///< Just short of the face, where a shadow ray stops.
  float pdf = 0;  ///< With which `sample_light` draws it, per solid angle.
  const Map* map = nullptr;
  Uv<float> uv;
  Vec3 tint{1, 1, 1};

  HL_HOST_DEVICE Vec3 radiance(const SceneView& scene) const {
    return map->at(scene.texels, uv) * tint;
  }
};

HL_HOST_DEVICE Light environment_light(const SceneView& scene, EnvironmentView::Sample sample) {
  return {
      {},       sample.direction, {}, sample.pdf * scene.environment_chance, scene.environment_map,
      sample.uv};
}

/// The density per solid angle of a point that is drawn uniformly from an emitter.
HL_HOST_DEVICE float emitter_pdf(const SceneView& scene, const Hit& hit, Vec3 direction) {
  const float chance = scene.emitters.count > 0 ? scene.emitters.chances[hit.face] : 0;
  if (chance == 0) return 0;
  const Vec3 normal = corners_of(scene.positions, scene.faces[hit.face]).area_normal();
  return (1 - scene.environment_chance) * chance * 2 * square(hit.distance) /
         greater(std::abs(dot(normal, direction)), 1e-30F);
}

/// The light of a surface that a ray has hit. It has no `end`.
HL_HOST_DEVICE Light surface_light(const SceneView& scene, const Surface<float>& surface,
                                   const Hit& hit) {
  const Vec3 direction = -surface.bsdf.wo;
  return {hit,
          direction,
          {},
          emitter_pdf(scene, hit, direction),
          &surface.material->emission,
          surface.uv,
          surface.material->unlit ? surface.color : Vec3{1, 1, 1}};
}

/// The light that a ray meets first.
HL_HOST_DEVICE Light light_along(const SceneView& scene, const Ray& ray) {
  const Hit hit = scene.trace({ray});
  if (hit.exists()) return surface_light(scene, surface_at(scene, ray, hit), hit);
  return environment_light(scene, scene.environment.towards(ray.direction));
}

/// Its `pdf` is 0 if the draw failed.
HL_HOST_DEVICE Light sample_light(const SceneView& scene, Vec3 from, Random& random) {
  if (random.uniform() < scene.environment_chance) {
    return environment_light(scene, scene.environment.sample(random));
  }
  const Emitters& emitters = scene.emitters;
  if (emitters.count == 0) return {};
  Light light;
  light.hit.face = emitters.faces[sample_table(emitters.table, emitters.count, random)];
  light.hit.weights = sample_triangle(uniform2(random));
  const PackedFace face = scene.faces[light.hit.face];
  const Corners<float> corners = corners_of(scene.positions, face);
  const Vec3 point = corners.at(light.hit.weights);
  light.hit.distance = length(point - from);
  light.direction = (point - from) / light.hit.distance;
  const Vec3 normal = unit(corners.area_normal());
  light.end = point - normal * std::copysign(corners.clearance(), dot(normal, light.direction));
  if (scene.hides(point) || !is_finite(light.end + light.direction)) return {};
  light.pdf = emitter_pdf(scene, light.hit, light.direction);
  light.map = &scene.materials[face.material].emission;
  const Vec3 uv = scene.uv_corners(face).at(light.hit.weights);
  light.uv = {uv.x, uv.y};
  if (scene.has_alpha) light.tint = Vec3{} + scene.opacity(light.hit.face, light.hit.weights);
  return light;
}

/// The way from `start` to a sampled light, which must be clear for it to shine there.
HL_HOST_DEVICE Segment way_to(const Light& light, Vec3 start, std::uint32_t seed = 0) {
  if (!light.hit.exists()) return {{start, light.direction}, kFar, seed};
  const float distance = length(light.end - start);
  const Vec3 direction = distance > 0 ? (light.end - start) / distance : light.direction;
  return {{start, direction}, distance * (1 - 1e-5F), seed};
}

/// The share of a light that counts when the BSDF's sample finds it; the rest counts when the
/// light's own sample does. It is Veach's power heuristic. A sharp direction has a `bsdf_pdf` of 0.
HL_HOST_DEVICE float bsdf_share(Strategy strategy, float bsdf_pdf, float light_pdf) {
  if (strategy == Strategy::kBsdf || bsdf_pdf == 0 || light_pdf == 0) return 1;
  return strategy == Strategy::kLights ? 0 : 1 / (1 + square(light_pdf / bsdf_pdf));
}

}  // namespace hashlight::tracing
