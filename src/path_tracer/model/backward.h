// Gradients of materials and light, after Vicini, Speierer and Jakob, "Path Replay
// Backpropagation: Differentiating Light Paths using Constant Memory and Linear Time", 2021. Each
// path is traced twice. The first time finds its radiance. The second time, what is left of that at
// each event is what the event's weight multiplies. Sampling and MIS weights count as constants.
#pragma once

#include "path_tracer/model/gradient_sums.h"
#include "path_tracer/model/path.h"

namespace hashlight::tracing {

/// The places of the medium's gradients.
inline constexpr std::uint32_t kAbsorptionPlace = 0, kScatteringPlace = 1;

/// The observer of a path that is traced again; see `NoObserver` for its events.
class Replay {
 public:
  bool active = false;
  Vec3 total;  ///< The path's radiance.

  HL_HOST_DEVICE Replay(const SceneView& scene, const GradientSums& sums, std::uint32_t item,
                        Vec3 gradient)
      : scene_(scene), sums_(sums), item_(item), gradient_(gradient) {}

  HL_HOST_DEVICE void on_light(const Light& light, Vec3 weight) {
    if (active) sums_.add(item_, *light.map, light.uv, gradient_ * weight * light.tint);
  }

  HL_HOST_DEVICE void on_shadow_ray(float length, Vec3 radiance) {
    if (!active) return;
    sums_.add(item_, kAbsorptionPlace, gradient_ * radiance * -length);
    sums_.add(item_, kScatteringPlace, gradient_ * radiance * -length);
  }

  HL_HOST_DEVICE void on_flight(const Flight& flight, Vec3 gathered) {
    if (!active) return;
    on_shadow_ray(flight.length, total - gathered);
    if (!flight.scatters) return;
    sums_.add(item_, kScatteringPlace,
              gradient_ * quotient(total - gathered, scene_.medium.scattering));
  }

  HL_HOST_DEVICE void on_direct(const Surface<float>& surface, const BsdfSample& towards,
                                Vec3 incoming) {
    if (!active) return;
    const Vec3 gradient = gradient_ * incoming;  // Of the BSDF's value.
    albedo_ += gradient * towards.value.tinted;
    const Bsdf<float>& bsdf = surface.bsdf;
    if (bsdf.kind.scattering != Scattering::kMicrofacet) return;
    using D = Dual;
    const Bsdf<D> varied{bsdf.kind,
                         bsdf.wo.as<D>(),
                         bsdf.normal.as<D>(),
                         D(bsdf.roughness, {0, 1, 0}),
                         D(bsdf.metalness, {0, 0, 1}),
                         bsdf.eta};
    const BsdfValue<D> value = varied.evaluate(towards.direction.as<D>());
    const D loss =
        value.tinted * dot(gradient, surface.albedo) + value.plain * (3 * mean(gradient));
    finish_ += loss.partials * Vec3{0, 1, surface.material->fixed_metalness < 0 ? 1.0F : 0.0F};
  }

  HL_HOST_DEVICE void on_bounce(const Surface<float>& surface, const BsdfSample& sample,
                                Vec3 gathered) {
    if (!active) return;
    if (sample.value.pdf > 0 && !(total == gathered)) {
      on_direct(surface, sample, quotient(total - gathered, sample.value.with(surface.albedo)));
    }
    if (surface.material != nullptr) {
      sums_.add(item_, surface.material->albedo, surface.uv, albedo_ * surface.color);
      sums_.add(item_, surface.material->finish, surface.uv, finish_);
    }
    albedo_ = finish_ = {};
  }

 private:
  HL_HOST_DEVICE static Vec3 quotient(Vec3 a, Vec3 b) {
    return a * each(b, [](float v) { return v > 0 ? 1 / v : 0; });
  }

  const SceneView& scene_;
  const GradientSums& sums_;
  std::uint32_t item_;
  Vec3 gradient_;         ///< Of the path's radiance.
  Vec3 albedo_, finish_;  ///< The gradients of the current surface so far.
};

/// Adds the gradients that the plan's samples of one pixel give.
struct Backward {
  Plan plan;
  const Texel* pixel_gradients = nullptr;
  GradientSums sums;

  /// None if the pixel has no gradient.
  HL_HOST_DEVICE Pixel pixel_of(std::uint32_t item) const {
    const Pixel pixel = plan.pixel_of(item);
    return pixel.index < 0 || pixel_gradients[pixel.index].rgb == Vec3{} ? Pixel{} : pixel;
  }

  /// That of the radiance of each of a pixel's paths.
  HL_HOST_DEVICE Vec3 gradient_of(Pixel pixel) const {
    return pixel_gradients[pixel.index].rgb * plan.sample_weight();
  }

  HL_HOST_DEVICE std::uint32_t operator()(std::uint32_t item) const {
    const Pixel pixel = pixel_of(item);
    if (pixel.index < 0) return 0;
    Replay replay(plan.scene, sums, item, gradient_of(pixel));
    std::uint32_t rays = 0;
    // Both times run the very same instructions, so they round alike.
    for (int time = 2 * plan.first_sample; time < 2 * plan.end_sample; ++time) {
      Path path(plan.start(pixel, time / 2));
      rays += path.follow(plan, replay);
      replay.active = !replay.active;
      replay.total = path.radiance;
    }
    return rays;
  }
};

}  // namespace hashlight::tracing
