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

class Path {
 public:
  Vec3 radiance;
  float alpha = 0;
  std::uint32_t rays = 0;

  HL_HOST_DEVICE explicit Path(const PathStart& start) : ray_(start.ray), random_(start.random) {}

  /// Follows the ray to its next bounce. Returns false once the path has ended.
  template <typename Observer>
  HL_HOST_DEVICE bool advance(const Plan& plan, Observer& observer) {
    if (!ray_.exists()) return false;
    const SceneView& scene = plan.scene;
    const Hit hit = scene.trace(ray_);
    ++rays;
    Flight flight;
    if (scene.medium.exists) {
      flight = scene.medium.fly(ray_, hit.distance, random_);
      throughput_ = throughput_ * flight.weight;
      observer.on_flight(flight, radiance);
    }
    const bool escapes = !hit.exists() && !flight.scatters;
    if (escapes && bounces_ == 0 && !plan.options.show_environment) {
      alpha = greater(1 - mean(throughput_), 0.0F);
      return false;
    }
    alpha = 1;
    if (escapes) {
      gather(plan, environment_light(scene, scene.environment.towards(ray_.direction)), observer);
      return false;
    }

    Surface<float> surface =
        flight.scatters ? in_medium(ray_, flight.distance) : surface_at(scene, ray_, hit);
    if (!flight.scatters) gather(plan, surface_light(scene, surface, hit), observer);
    if (bounces_++ == plan.options.bounces) return false;
    surface.albedo = each(surface.albedo, [&](float v) { return greater(v, plan.least_albedo); });
    if (plan.options.strategy != Strategy::kBsdf && surface.bsdf.is_spread()) {
      sample_direct_light(plan, surface, observer);
    }
    return bounce(surface, observer);
  }

  /// The result, which is black if rounding has spoilt it.
  HL_HOST_DEVICE Texel result() const { return {is_finite(radiance) ? radiance : Vec3{}, alpha}; }

 private:
  /// From this bounce on, Russian roulette ends dim paths.
  static constexpr int kFirstRoulette = 5;

  template <typename Observer>
  HL_HOST_DEVICE void gather(const Plan& plan, const Light& light, Observer& observer) {
    const Vec3 weight = throughput_ * bsdf_share(plan.options.strategy, bsdf_pdf_, light.pdf);
    radiance += weight * light.radiance(plan.scene);
    observer.on_light(light, weight);
  }

  template <typename Observer>
  HL_HOST_DEVICE void sample_direct_light(const Plan& plan, const Surface<float>& surface,
                                          Observer& observer) {
    const SceneView& scene = plan.scene;
    const Light light = sample_light(scene, surface.point, random_);
    if (!(light.pdf > 0) || !surface.admits(light.direction)) return;
    const BsdfValue<float> value = surface.bsdf.evaluate(light.direction);
    if (!(value.pdf > 0)) return;
    ++rays;
    if (!reaches(scene, surface.start_towards(light.direction), light)) return;

    const float share = 1 - bsdf_share(plan.options.strategy, value.pdf, light.pdf);
    Vec3 weight = throughput_ * (share / light.pdf);
    float length = 0;
    if (scene.medium.exists) {
      length = scene.medium.length_inside({surface.point, light.direction}, light.hit.distance);
      weight = weight * scene.medium.transmittance(length);
    }
    const Vec3 reflected = value.with(surface.albedo);
    const Vec3 incoming = weight * light.radiance(scene);
    radiance += incoming * reflected;
    observer.on_light(light, weight * reflected);
    observer.on_direct(surface, {light.direction, value}, incoming);
    if (length > 0) observer.on_shadow_ray(length, incoming * reflected);
  }

  template <typename Observer>
  HL_HOST_DEVICE bool bounce(const Surface<float>& surface, Observer& observer) {
    BsdfSample sample = surface.bsdf.sample(random_);
    if (!(sample.value.pdf > 0) || !surface.admits(sample.direction)) sample.value.pdf = 0;
    observer.on_bounce(surface, sample, radiance);
    if (sample.value.pdf == 0) return false;
    throughput_ = throughput_ * sample.value.with(surface.albedo) / sample.value.pdf;
    bsdf_pdf_ = sample.sharp ? 0 : sample.value.pdf;
    ray_ = {surface.start_towards(sample.direction), unit(sample.direction)};
    const float brightest = max_component(throughput_);
    if (bounces_ < kFirstRoulette || !(brightest > 0)) return brightest > 0;
    const float survival = lesser(root(brightest), 1.0F);
    throughput_ = throughput_ / survival;
    return random_.uniform() < survival;
  }

  Ray ray_;
  Random random_;
  Vec3 throughput_{1, 1, 1};
  float bsdf_pdf_ = 0;  ///< Of the ray's direction; 0 if no light sample could have found it.
  int bounces_ = 0;
};

/// Traces each of the plan's samples of a pixel `repeats` times in a row, calls `on_end(path)`
/// after each, and returns the rays. All threads of a warp must call it, even those without a
/// pixel.
///
/// One loop runs over all bounces of all paths, so a thread whose path ends early starts its next
/// without waiting for its warp. Repeats run the very same instructions, so they round alike.
template <typename Observer, typename OnEnd>
HL_HOST_DEVICE std::uint32_t trace_pixel(const Plan& plan, Pixel pixel, int repeats,
                                         Observer& observer, const OnEnd& on_end) {
  const int count = pixel.index < 0 ? 0 : repeats * (plan.end_sample - plan.first_sample);
  Path path({{}, Random(0, 0)});
  bool goes_on = false;
  std::uint32_t rays = 0;
  for (int ended = 0; in_any_lane(ended < count);) {
    if (ended == count) continue;
    if (!goes_on) path = Path(plan.start(pixel, plan.first_sample + ended / repeats));
    goes_on = path.advance(plan, observer);
    if (goes_on) continue;
    on_end(path);
    rays += path.rays;
    ++ended;
  }
  return rays;
}

}  // namespace hashlight::tracing
