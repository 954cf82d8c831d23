// The GGX distribution and Fresnel's equations. Masking is height-correlated, as in Heitz,
// "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs", 2014. Sampling follows
// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023.
#pragma once

#include "path_tracer/model/sampling.h"

namespace hashlight::tracing {

template <typename T>
struct Ggx {
  T alpha = 1;

  /// The density of facets that face `half`. The cross product keeps narrow lobes exact.
  HL_HOST_DEVICE T distribution(Vector3<T> normal, Vector3<T> half) const {
    const Vector3<T> sine = cross(normal, half);
    const T cosine = dot(normal, half);
    const T ratio = alpha / (dot(sine, sine) + alpha * alpha * cosine * cosine);
    return ratio * ratio * (1 / kPi);
  }

  /// The share of the facets that one direction sees, divided by its cosine.
  HL_HOST_DEVICE T masking_over_cosine(T cosine) const { return 2 / (cosine + stretched(cosine)); }

  /// The share that two directions both see, divided by the first one's cosine.
  HL_HOST_DEVICE T masking_over_cosine(T cos_o, T cos_i) const {
    return 2 * cos_i / (cos_i * stretched(cos_o) + cos_o * stretched(cos_i));
  }

  /// A facet's normal in proportion to how much of it `view` sees, in the frame where +z is up.
  HL_HOST_DEVICE Vec3 sample_visible(Vec3 view, Vec2 u) const {
    const Vec3 stretch{detached(alpha), detached(alpha), 1};
    const Vec3 v = unit(view * stretch);
    return unit((on_sphere((1 - u.x) * (1 + v.z) - v.z, u.y) + v) * stretch);
  }

 private:
  HL_HOST_DEVICE T stretched(T cosine) const {
    return root(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
  }
};

/// The cosine of the refracted ray, or 0 if all light is reflected. `eta` is the far side's index
/// over the near side's.
template <typename T>
HL_HOST_DEVICE T refracted_cosine(T cosine, float eta) {
  return root(1 - (1 - cosine * cosine) * (1 / square(eta)));
}

/// The share of unpolarised light that a dielectric reflects.
template <typename T>
HL_HOST_DEVICE T fresnel(T cosine, float eta) {
  const T refracted = refracted_cosine(cosine, eta);
  const T s = (cosine - eta * refracted) / (cosine + eta * refracted);
  const T p = (eta * cosine - refracted) / (eta * cosine + refracted);
  return (s * s + p * p) * 0.5F;
}

/// The mean of that over the hemisphere, by the fit of Kulla and Conty, "Revisiting Physically
/// Based Shading at Imageworks", 2017.
HL_HOST_DEVICE float mean_fresnel(float eta) { return (eta - 1) / (4.08567F + 1.00071F * eta); }

/// In Schlick's approximation, the share of the way from the reflectance at normal incidence to 1.
template <typename T>
HL_HOST_DEVICE T schlick_weight(T cosine) {
  const T x = greater<T>(1 - cosine, 0);
  return x * x * x * x * x;
}

/// Both directions point away from the surface.
template <typename T>
HL_HOST_DEVICE Vector3<T> reflect(Vector3<T> v, Vector3<T> normal) {
  return normal * (2 * dot(v, normal)) - v;
}
HL_HOST_DEVICE Vec3 refract(Vec3 v, Vec3 normal, float eta) {
  const float cosine = dot(v, normal);
  return normal * (cosine / eta - refracted_cosine(cosine, eta)) - v / eta;
}

}  // namespace hashlight::tracing
