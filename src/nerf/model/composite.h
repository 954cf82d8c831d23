// Volume rendering and its derivative.
#pragma once

#include "hashlight/picture.h"
#include "math/scalar.h"

namespace hashlight {

/// What the network says about a sample before any activation; also the gradient of that.
struct RawSample {
  Vec3 color;
  float log_density = 0;

  friend HL_HOST_DEVICE RawSample operator*(RawSample sample, float s) {
    return {sample.color * s, sample.log_density * s};
  }
  friend HL_HOST_DEVICE RawSample operator+(RawSample a, RawSample b) {
    return {a.color + b.color, a.log_density + b.log_density};
  }
};

HL_HOST_DEVICE float activate_density(float log_density) {
  return std::exp(lesser(log_density, 15.0F));
}

HL_HOST_DEVICE Vec3 activate_color(Vec3 raw, bool hdr) {
  return each(raw, [&](float v) {
    return hdr ? std::exp(clamp(v, -10.0F, 10.0F)) : 1 / (1 + std::exp(-v));
  });
}

/// The length of a step that is opaque whatever its density.
inline constexpr float kEndless = 1e30F;

/// A sample after its activations.
struct ShadedSample {
  Vec3 color;
  float thickness = 0;  ///< Density times step length.

  HL_HOST_DEVICE static ShadedSample from(RawSample raw, float step_length, bool hdr) {
    constexpr float kOpaque = 30;
    return {activate_color(raw.color, hdr),
            step_length == kEndless ? kOpaque : activate_density(raw.log_density) * step_length};
  }
};

/// Where a sample is along its ray, in a measure that gives all steps the same width.
struct Interval {
  float position = 0, width = 0;
};

/// A stretch of a ray, composited. With weights w and positions s, `moment` is Σ wᵢsᵢ and
/// `distortion` is Σᵢⱼ wᵢwⱼ|sᵢ − sⱼ| (Barron et al., Mip-NeRF 360).
struct Segment {
  Vec3 color;
  float transmittance = 1;
  float moment = 0;
  float distortion = 0;

  HL_HOST_DEVICE static Segment of(ShadedSample sample, Interval interval = {}) {
    const float transmittance = std::exp(-sample.thickness);
    const float alpha = 1 - transmittance;
    return {sample.color * alpha, transmittance, alpha * interval.position,
            alpha * alpha * interval.width / 3};
  }

  HL_HOST_DEVICE float opacity() const { return 1 - transmittance; }
  /// Σ wᵢ(sᵢ − `position`)
  HL_HOST_DEVICE float moment_about(float position) const { return moment - position * opacity(); }
  HL_HOST_DEVICE Rgba rgba() const { return {color, opacity()}; }

  /// This segment followed by `back`. It is associative, so a warp can scan with it.
  HL_HOST_DEVICE Segment then(const Segment& back) const {
    const float across = back.moment * opacity() - moment * back.opacity();
    return {color + back.color * transmittance, transmittance * back.transmittance,
            moment + back.moment * transmittance,
            distortion + transmittance * (transmittance * back.distortion + 2 * across)};
  }

  /// The pixel of a rendered ray. One that was cut off is scaled up to be opaque.
  HL_HOST_DEVICE Rgba pixel(float min_transmittance) const {
    return transmittance < min_transmittance ? Rgba{color / opacity(), 1} : rgba();
  }
};

/// What the forward pass remembers of a sample.
struct CompositedSample {
  ShadedSample shaded;
  Segment through;   ///< The ray up to and including the sample.
  float weight = 0;  ///< The sample's share of the pixel.
};

/// A whole ray, and how the loss changes with it.
struct RayGradient {
  Segment total;
  Vec3 background;
  Vec3 d_color;  ///< With respect to the ray's colour over `background`.
  float d_distortion = 0;
  /// With respect to `total.moment_about(pivot)`.
  float d_moment = 0, pivot = 0;
};

HL_HOST_DEVICE RawSample activation_backward(ShadedSample sample, Vec3 d_color, float d_thickness,
                                             bool hdr) {
  const Vec3 slope = each(sample.color, [&](float c) { return hdr ? c : c * (1 - c); });
  return {d_color * slope, d_thickness * sample.thickness};
}

/// The gradient of the loss with respect to one sample. It needs nothing from the other samples.
HL_HOST_DEVICE RawSample composite_backward(const RayGradient& ray, const CompositedSample& sample,
                                            Interval interval, bool hdr) {
  const Segment& front = sample.through;
  const Vec3 color = sample.shaded.color;

  // More thickness raises this sample's weight by `front.transmittance`, and lowers each later
  // weight by that weight itself.
  const Vec3 behind = ray.total.rgba().over(ray.background) - front.color;
  float d_thickness = dot(ray.d_color, color * front.transmittance - behind);

  const float back_weight = front.transmittance - ray.total.transmittance;
  const float back_moment = ray.total.moment - front.moment;
  const float own = interval.position * (front.opacity() - back_weight) + back_moment -
                    front.moment + sample.weight * interval.width / 3;
  const float across = back_moment * front.opacity() - front.moment * back_weight;
  const float later = ray.total.distortion - front.distortion - across;
  d_thickness += 2 * ray.d_distortion * (own * front.transmittance - later);

  d_thickness += ray.d_moment * ((interval.position - ray.pivot) * front.transmittance -
                                 (back_moment - ray.pivot * back_weight));
  return activation_backward(sample.shaded, ray.d_color * sample.weight, d_thickness, hdr);
}

/// The gradient of the surface loss (after Zhang et al., Radiance Surfaces). A sample either stops
/// its ray or lets it through to what is behind, and is charged the squared error of each case
/// rather than of their blend. What is in front and behind counts as fixed.
HL_HOST_DEVICE RawSample surface_backward(const RayGradient& ray, const CompositedSample& sample,
                                          Vec3 target, bool hdr) {
  constexpr float kOpaque = 1e-5F;  // Rounding hides what is behind less light than this.
  const float through = sample.through.transmittance;
  const Vec3 own = sample.shaded.color - target;
  const Vec3 behind =
      ray.total.rgba().over(ray.background) - sample.through.color - target * through;
  const float d_thickness =
      through < kOpaque ? 0 : through * dot(own, own) - dot(behind, behind) / through;
  return activation_backward(sample.shaded, own * (2 * sample.weight), d_thickness, hdr);
}

}  // namespace hashlight
