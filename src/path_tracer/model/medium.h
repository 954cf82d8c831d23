// A homogeneous medium in a box. Distances are drawn by the scattering coefficient of a random
// channel, and absorption is a weight.
#pragma once

#include "camera/ray.h"
#include "path_tracer/model/sampling.h"

namespace hashlight::tracing {

/// A ray's way through the medium, up to a surface or to where it scatters.
struct Flight {
  Vec3 weight{1, 1, 1};
  float length = 0;  ///< Of the part inside the medium.
  bool scatters = false;
  float distance = 0;  ///< From the ray's origin to where it does.
};

struct MediumView {
  bool exists = false;
  Vec3 absorption, scattering;
  Vec3 center, half_size;

  /// How much of the ray's first `distance` lies inside.
  HL_HOST_DEVICE float length_inside(const Ray& ray, float distance) const {
    const RaySpan span = inside(ray, distance);
    return greater(span.far - span.near, 0.0F);
  }

  HL_HOST_DEVICE Vec3 transmittance(float length) const {
    return decay(absorption + scattering, length);
  }

  HL_HOST_DEVICE Flight fly(const Ray& ray, float distance, Random& random) const {
    const RaySpan span = inside(ray, distance);
    const std::uint32_t channel = random.below(3);
    const float rate = channel == 0 ? scattering.x : (channel == 1 ? scattering.y : scattering.z);
    const float depth = -std::log(1 - random.uniform());
    const float room = greater(span.far - span.near, 0.0F);
    const bool scatters = depth < rate * room;
    const float length = scatters ? depth / rate : room;
    const Vec3 event = scatters ? scattering : Vec3{1, 1, 1};
    return {event * transmittance(length) / mean(event * decay(scattering, length)), length,
            scatters, span.near + length};
  }

 private:
  HL_HOST_DEVICE RaySpan inside(const Ray& ray, float distance) const {
    return RaySpan{0, distance}.within(ray.origin - center, ray.direction, half_size);
  }
  HL_HOST_DEVICE static Vec3 decay(Vec3 rate, float length) {
    return each(rate * -length, [](float exponent) { return std::exp(exponent); });
  }
};

}  // namespace hashlight::tracing
