// The vertices' gradients from the points that the camera's rays hit, by dual numbers through
// intersection and shading. The camera's ray, a direction of the environment, and a point's weights
// on an emitter stay fixed while the vertices move.
#pragma once

#include "path_tracer/model/geometry_task.h"

namespace hashlight::tracing {

struct Interior {
  GeometryTask task;
  GeometryTerms terms;

  HL_HOST_DEVICE std::uint32_t operator()(std::uint32_t item) const {
    const Plan& plan = task.plan;
    const Pixel pixel = plan.pixel_of(item);
    const Vec3 gradient = pixel.index < 0 ? Vec3{} : task.pixel_gradients[pixel.index].rgb;
    std::uint32_t rays = 0;
    FaceSums sums;
    HL_ROLLED
    for (int sample = plan.first_sample; sample < plan.end_sample; ++sample) {
      rejoin_warp();
      if (gradient == Vec3{}) continue;
      rays += add_sample(item, plan.start(pixel, sample), gradient * plan.sample_weight(), sums);
    }
    sums.move_to(task, item, -1);
    return rays;
  }

 private:
  using D = Dual;
  using V = Vector3<D>;

  /// A face with a shading normal cuts off the light at its own horizon, where the BSDF is not yet
  /// zero. That is the edge of a shadow too, but one that is best drawn from the shaded point.
  enum Part : std::uint8_t { kEmission, kLightSample, kBsdfSample, kHorizon, kParts };

  /// One part of a sample's radiance: a constant weight, times something that `value` gives.
  struct Term {
    Part part = kEmission;
    Vec3 weight;
    Light light;
  };

  struct Terms {
    Term at[kParts];
    int count = 0;
    bool has_emitter = false;
  };

  /// The gradients of one face's corners. A pixel's samples mostly share a face, and so does a
  /// whole region of the picture if the face is large, so they are summed before other threads see
  /// them.
  struct FaceSums {
    int face = -1;
    Vec3 positions[3];
    Corners<float> normals;

    HL_HOST_DEVICE void move_to(const GeometryTask& task, std::uint32_t item, int next) {
      if (face >= 0) {
        task.add_to_corners(item, face, {positions[0], positions[1], positions[2]});
        task.add_to_corners(item, face, normals, true);
      }
      *this = {};
      face = next;
    }
  };

  HL_HOST_DEVICE std::uint32_t add_sample(std::uint32_t item, PathStart start, Vec3 gradient,
                                          FaceSums& sums) const {
    if (!start.ray.exists()) return 0;
    const Hit hit = task.plan.scene.trace({start.ray});
    std::uint32_t rays = 1;
    if (!hit.exists()) return rays;
    const Surface<float> surface = surface_at(task.plan.scene, start.ray, hit);
    Terms drawn;
    HL_ROLLED
    for (int part = 0; part < kParts; ++part) {
      const Term term = draw(static_cast<Part>(part), surface, start.random, rays);
      if (term.weight == Vec3{}) continue;
      drawn.at[drawn.count++] = {term.part, term.weight * gradient, term.light};
      drawn.has_emitter |= term.light.hit.exists();
    }
    if (hit.face != sums.face) sums.move_to(task, item, hit.face);
    if (drawn.count > 0) differentiate(item, start.ray, hit, drawn, sums);
    return rays;
  }

  HL_HOST_DEVICE Term draw(Part part, const Surface<float>& surface, Random& random,
                           std::uint32_t& rays) const {
    const SceneView& scene = task.plan.scene;
    const Strategy strategy = task.plan.options.strategy;
    if (!(part == kHorizon ? terms.shadows : terms.interior)) return {};
    if (part == kEmission) {
      const bool varies = surface.material->emission.has_texture() || surface.material->unlit;
      return varies ? Term{part, {1, 1, 1}, {}} : Term{};
    }
    if (!surface.bsdf.is_spread()) return {};
    if (part == kLightSample) {
      const Light light = sample_light(scene, surface.point, random);
      if (!(light.pdf > 0) || !surface.admits(light.direction)) return {};
      const float pdf = surface.bsdf.evaluate(light.direction).pdf;
      const float share = 1 - bsdf_share(strategy, pdf, light.pdf);
      if (!(share > 0)) return {};
      ++rays;
      if (scene.blocks(way_to(light, surface.start_towards(light.direction)))) return {};
      return {part, light.radiance(scene) * (share / light.pdf), light};
    }
    const BsdfSample sample =
        part == kHorizon ? sample_horizon(surface, random) : surface.bsdf.sample(random);
    if (!(sample.value.pdf > 0) || !surface.admits(sample.direction)) return {};
    ++rays;
    const Light light =
        light_along(scene, {surface.start_towards(sample.direction), sample.direction});
    const float share = part == kHorizon ? 1 : bsdf_share(strategy, sample.value.pdf, light.pdf);
    return {part, light.radiance(scene) * (share / sample.value.pdf), light};
  }

  /// A direction in the face's plane, just on the side where the shading normal lets it count. Its
  /// density is per radian.
  HL_HOST_DEVICE static BsdfSample sample_horizon(const Surface<float>& surface, Random& random) {
    const Vec3 level = basis_around(surface.face_normal) * on_sphere(0, random.uniform());
    const float cosine = dot(level, surface.bsdf.normal);
    const bool lit = cosine > 0 || surface.bsdf.kind.transmission > 0;
    if (!lit || std::abs(cosine) < 1e-4F) return {};
    return {unit(level + surface.face_normal * std::copysign(1e-4F, cosine)),
            {0, 0, 1 / (2 * kPi)}};
  }

  /// Takes the inputs in turn: the three corners of the face, its normal, and then the three
  /// corners of each term's emitter.
  HL_HOST_DEVICE void differentiate(std::uint32_t item, const Ray& ray, const Hit& hit,
                                    const Terms& drawn, FaceSums& sums) const {
    const SceneView& scene = task.plan.scene;
    const PackedFace face = scene.faces[hit.face];
    HL_ROLLED
    for (int input = 0; input < (drawn.has_emitter ? 7 : 4); ++input) {
      if (input == 3 && scene.normals == nullptr) continue;
      const Corners<D> own = varied(face, input);
      const Surface<D> surface = surface_at<D>(scene, face, own, weights_of_hit(ray, own),
                                               -ray.direction.as<D>(), varied(Vec3{}, input == 3));
      const Vec3 gradient = sum_slopes(item, drawn, surface, input - 4);
      if (input < 3) sums.positions[input] += gradient;
      if (input == 3) sums.normals += shares_of(gradient, hit.weights);
    }
  }

  /// The terms' derivatives by the surface's input. If the input is instead an `emitter_corner`
  /// from 0 to 2, each term's goes to its own emitter.
  HL_HOST_DEVICE Vec3 sum_slopes(std::uint32_t item, const Terms& drawn, const Surface<D>& surface,
                                 int emitter_corner) const {
    Vec3 sum;
    HL_ROLLED
    for (int i = 0; i < drawn.count; ++i) {
      const Term& term = drawn.at[i];
      if (emitter_corner >= 0 && !term.light.hit.exists()) continue;
      const Vec3 slope = dot(term.weight.as<D>(), value(term, surface, emitter_corner)).partials;
      if (emitter_corner < 0) {
        sum += slope;
      } else {
        const PackedFace emitter = task.plan.scene.faces[term.light.hit.face];
        task.add_to_position(item, emitter.vertex(emitter_corner), slope);
      }
    }
    return sum;
  }

  HL_HOST_DEVICE V value(const Term& term, const Surface<D>& surface, int emitter_corner) const {
    if (term.part == kEmission) {
      if (surface.material->unlit) return surface.albedo;
      return surface.material->emission.at(task.plan.scene.texels, surface.uv);
    }
    V wi = term.light.direction.as<D>();
    D solid_angle = 1;  // That of a fixed share of the emitter, relative to its present one.
    if (term.light.hit.exists()) {
      const Corners<D> emitter = varied(task.plan.scene.faces[term.light.hit.face], emitter_corner);
      const V way = emitter.at(term.light.hit.weights) - surface.point;
      wi = unit(way);
      solid_angle = dot(emitter.area_normal(), wi) / dot(way, way);
      solid_angle = solid_angle * (1 / solid_angle.value);
    }
    const V reflected = surface.bsdf.evaluate(wi).with(surface.albedo);
    if (term.part != kHorizon) return reflected * solid_angle;
    // Light is gained as fast as the direction rises over the horizon.
    const D height = dot(surface.face_normal, wi);
    return detached(reflected).as<D>() * (dot(surface.bsdf.normal, wi) > 0 ? height : -height);
  }

  HL_HOST_DEVICE static V varied(Vec3 v, bool is_input) {
    const float one = is_input ? 1 : 0;
    return {{v.x, {one, 0, 0}}, {v.y, {0, one, 0}}, {v.z, {0, 0, one}}};
  }
  HL_HOST_DEVICE Corners<D> varied(PackedFace face, int corner) const {
    const auto [a, b, c] = corners_of(task.plan.scene.positions, face);
    return {varied(a, corner == 0), varied(b, corner == 1), varied(c, corner == 2)};
  }

  /// Where a ray meets a face's plane (Möller and Trumbore, 1997).
  HL_HOST_DEVICE static Uv<D> weights_of_hit(const Ray& ray, const Corners<D>& face) {
    const V direction = ray.direction.as<D>();
    const V moment = cross(direction, ray.origin.as<D>() - face.a);
    const D inverse = 1 / dot(face.area_normal(), direction);
    return {dot(face.c - face.a, moment) * inverse, -dot(face.b - face.a, moment) * inverse};
  }
};

}  // namespace hashlight::tracing
