// One light path, from the camera and a bounce at a time. The forward and backward passes share it,
// and the latter listens to what happens through an observer.
#pragma once

#include "path_tracer/model/lights.h"
#include "path_tracer/model/plan.h"

namespace hashlight::tracing {

/// What a path reports. `gathered` is the radiance that it has found before the event.
struct NoObserver {
  /// The path gains `weight` times the light's radiance.
  HL_HOST_DEVICE void on_light(const Light& /*light*/, Vec3 /*weight*/) {}
  /// The path gains `radiance`, which came through this `length` of the medium.
  HL_HOST_DEVICE void on_shadow_ray(float /*length*/, Vec3 /*radiance*/) {}
  HL_HOST_DEVICE void on_flight(const Flight& /*flight*/, Vec3 /*gathered*/) {}
  /// The path gains `incoming` times the BSDF's value.
  HL_HOST_DEVICE void on_direct(const Surface<float>& /*surface*/, const BsdfSample& /*towards*/,
                                Vec3 /*incoming*/) {}
  /// The path leaves the surface. If the sample has no density, it ends there.
  HL_HOST_DEVICE void on_bounce(const Surface<float>& /*surface*/, const BsdfSample& /*sample*/,
                                Vec3 /*gathered*/) {}
};

/// What a path gains if nothing blocks the segment.
struct ShadowRay {
  Segment segment;
  Vec3 radiance;
};

/// What a path carries from one bounce to the next, beside its ray and its radiance.
struct PathState {
  Vec3 throughput{1, 1, 1};
  float bsdf_pdf = 0;  ///< Of the ray's direction; 0 if no light sample could have found it.
  Random random{0, 0};
  int bounces = 0;

  /// For a `Segment`. It takes no number from the path's own sequence.
  HL_HOST_DEVICE std::uint32_t seed() const { return Random(random).bits() | 1; }
};

/// A path's radiance, or black if rounding has spoilt it.
HL_HOST_DEVICE Vec3 finite_or_black(Vec3 radiance) {
  return is_finite(radiance) ? radiance : Vec3{};
}

class Path {
 public:
  Ray ray;
  PathState state;
  Vec3 radiance;
  float alpha = 0;

  Path() = default;
  HL_HOST_DEVICE explicit Path(const PathStart& start) : ray(start.ray) {
    state.random = start.random;
  }

  HL_HOST_DEVICE Segment segment() const { return {ray, kFar, state.seed()}; }

  /// Follows the path to its end, and returns the rays that this took.
  template <typename Observer>
  HL_HOST_DEVICE std::uint32_t follow(const Plan& plan, Observer& observer) {
    std::uint32_t rays = 0;
    const auto is_lit = [&](const ShadowRay& shadow) {
      ++rays;
      return !plan.scene.blocks(shadow.segment);
    };
    for (bool goes_on = ray.exists(); goes_on; ++rays) {
      goes_on = scatter(plan, plan.scene.trace(segment()), observer, is_lit);
    }
    return rays;
  }

  /// Takes the path through the `hit` of its ray, and returns whether it has a new ray. A sample of
  /// the lights counts if `is_lit(shadow_ray)`.
  template <typename Observer, typename IsLit>
  HL_HOST_DEVICE bool scatter(const Plan& plan, const Hit& hit, Observer& observer,
                              const IsLit& is_lit) {
    const SceneView& scene = plan.scene;
    Flight flight;
    if (scene.medium.exists) {
      flight = scene.medium.fly(ray, hit.distance, state.random);
      state.throughput = state.throughput * flight.weight;
      observer.on_flight(flight, radiance);
    }
    const bool escapes = !hit.exists() && !flight.scatters;
    if (escapes && state.bounces == 0 && !plan.options.show_environment) {
      alpha = greater(1 - mean(state.throughput), 0.0F);
      return false;
    }
    alpha = 1;
    if (escapes) {
      gather(plan, environment_light(scene, scene.environment.towards(ray.direction)), observer);
      return false;
    }

    Surface<float> surface =
        flight.scatters ? in_medium(ray, flight.distance) : surface_at(scene, ray, hit);
    if (!flight.scatters) gather(plan, surface_light(scene, surface, hit), observer);
    if (state.bounces++ == plan.options.bounces) return false;
    surface.albedo = each(surface.albedo, [&](float v) { return greater(v, plan.least_albedo); });
    if (plan.options.strategy != Strategy::kBsdf && surface.bsdf.is_spread()) {
      sample_direct_light(plan, surface, observer, is_lit);
    }
    return bounce(surface, observer);
  }

 private:
  /// From this bounce on, Russian roulette ends dim paths.
  static constexpr int kFirstRoulette = 5;

  template <typename Observer>
  HL_HOST_DEVICE void gather(const Plan& plan, const Light& light, Observer& observer) {
    const Vec3 weight =
        state.throughput * bsdf_share(plan.options.strategy, state.bsdf_pdf, light.pdf);
    radiance += weight * light.radiance(plan.scene);
    observer.on_light(light, weight);
  }

  template <typename Observer, typename IsLit>
  HL_HOST_DEVICE void sample_direct_light(const Plan& plan, const Surface<float>& surface,
                                          Observer& observer, const IsLit& is_lit) {
    const SceneView& scene = plan.scene;
    const Light light = sample_light(scene, surface.point, state.random);
    if (!(light.pdf > 0) || !surface.admits(light.direction)) return;
    const BsdfValue<float> value = surface.bsdf.evaluate(light.direction);
    if (!(value.pdf > 0)) return;

    const float share = 1 - bsdf_share(plan.options.strategy, value.pdf, light.pdf);
    Vec3 weight = state.throughput * (share / light.pdf);
    float length = 0;
    if (scene.medium.exists) {
      length = scene.medium.length_inside({surface.point, light.direction}, light.hit.distance);
      weight = weight * scene.medium.transmittance(length);
    }
    const Vec3 reflected = value.with(surface.albedo);
    const Vec3 incoming = weight * light.radiance(scene);
    const ShadowRay shadow{way_to(light, surface.start_towards(light.direction), state.seed()),
                           incoming * reflected};
    if (!is_lit(shadow)) return;
    radiance += shadow.radiance;
    observer.on_light(light, weight * reflected);
    observer.on_direct(surface, {light.direction, value}, incoming);
    if (length > 0) observer.on_shadow_ray(length, shadow.radiance);
  }

  template <typename Observer>
  HL_HOST_DEVICE bool bounce(const Surface<float>& surface, Observer& observer) {
    BsdfSample sample = surface.bsdf.sample(state.random);
    if (!(sample.value.pdf > 0) || !surface.admits(sample.direction)) sample.value.pdf = 0;
    observer.on_bounce(surface, sample, radiance);
    if (sample.value.pdf == 0) return false;
    state.throughput = state.throughput * sample.value.with(surface.albedo) / sample.value.pdf;
    state.bsdf_pdf = sample.sharp ? 0 : sample.value.pdf;
    ray = {surface.start_towards(sample.direction), unit(sample.direction)};
    const float brightest = max_component(state.throughput);
    if (state.bounces < kFirstRoulette || !(brightest > 0)) return brightest > 0;
    const float survival = lesser(root(brightest), 1.0F);
    state.throughput = state.throughput / survival;
    return state.random.uniform() < survival;
  }
};

}  // namespace hashlight::tracing
