// The jobs that make pictures. Like all jobs, each does one item of work, and returns the rays that
// it has traced.
#pragma once

#include "image/tone.h"
#include "path_tracer/model/path.h"

namespace hashlight::tracing {

/// Adds the plan's samples of one pixel to the frame.
struct Forward {
  Plan plan;
  Texel* frame = nullptr;

  HL_HOST_DEVICE Pixel pixel_of(std::uint32_t item) const { return plan.pixel_of(item); }

  /// `result_of(sample)` gives a path's radiance and alpha.
  template <typename ResultOf>
  HL_HOST_DEVICE void add_samples(std::uint32_t item, const ResultOf& result_of) const {
    const Pixel pixel = pixel_of(item);
    if (pixel.index < 0) return;
    Texel sum;
    for (int sample = plan.first_sample; sample < plan.end_sample; ++sample) {
      const Texel result = result_of(sample);
      sum = {sum.rgb + finite_or_black(result.rgb), sum.alpha + result.alpha};
    }
    const Texel before = frame[pixel.index];
    frame[pixel.index] = {before.rgb + sum.rgb * plan.sample_weight(),
                          before.alpha + sum.alpha * plan.sample_weight()};
  }

  HL_HOST_DEVICE std::uint32_t operator()(std::uint32_t item) const {
    const Pixel pixel = pixel_of(item);
    std::uint32_t rays = 0;
    add_samples(item, [&](int sample) {
      Path path(plan.start(pixel, sample));
      NoObserver nobody;
      rays += path.follow(plan, nobody);
      return Texel{path.radiance, path.alpha};
    });
    return rays;
  }
};

/// Turns linear radiance into the colours of a `Picture`.
struct Develop {
  const Texel* frame = nullptr;
  Rgba* picture = nullptr;
  float exposure = 0;
  ToneCurve curve = ToneCurve::kNone;

  HL_HOST_DEVICE std::uint32_t operator()(std::uint32_t pixel) const {
    const Texel texel = frame[pixel];
    const Vec3 light = texel.alpha > 0 ? texel.rgb * (std::exp2(exposure) / texel.alpha) : Vec3{};
    const Vec3 shown = each(apply_curve(curve, light), [](float v) { return linear_to_srgb(v); });
    const float alpha = lesser(texel.alpha, 1.0F);
    picture[pixel] = {shown * alpha, alpha};
    return 0;
  }
};

/// What the ray through a pixel's centre meets.
struct FirstHit {
  Vec3 point, normal;
  float depth = 0;  ///< As in `SurfaceMap`.
};

struct FindFirstHits {
  Plan plan;
  FirstHit* hits = nullptr;

  HL_HOST_DEVICE std::uint32_t operator()(std::uint32_t item) const {
    const Pixel pixel = plan.pixel_of(item);
    if (pixel.index < 0) return 0;
    const Vec2 center{static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F};
    const Ray local = ray_in_camera(plan.camera, center);
    const Ray ray = ray_in_scene(plan.camera, local, center, 0.5F);
    const Hit hit = ray.exists() ? plan.scene.trace({ray}) : Hit{};
    hits[pixel.index] = {};
    if (!hit.exists()) return 1;
    const Surface<float> surface = surface_at(plan.scene, ray, hit);
    hits[pixel.index] = {surface.point, surface.bsdf.normal,
                         depth_of(plan.camera.intrinsics.lens, local.at(hit.distance))};
    return 1;
  }
};

}  // namespace hashlight::tracing
