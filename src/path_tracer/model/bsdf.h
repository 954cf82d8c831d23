// How a point scatters light. All rough materials are one model with three lobes: a diffuse base,
// GGX reflection, and GGX transmission after Walter et al., "Microfacet Models for Refraction
// through Rough Surfaces", 2007. They are mixed as in appendix B of the glTF 2.0 specification.
#pragma once

#include "path_tracer/model/microfacet.h"

namespace hashlight::tracing {

enum class Scattering : std::uint8_t { kNone, kLambert, kMicrofacet, kSmoothGlass, kIsotropic };

/// What is the same all over a material.
struct alignas(16) BsdfKind {
  float ior = 1.5F, specular = 1, transmission = 0;
  Scattering scattering = Scattering::kNone;
  bool schlick = false;  ///< Approximates Fresnel's equations, as glTF does.
  bool coated = false;   ///< Light crosses the surface on its way to the base, and on its way back.
  bool refracts = false;
};

/// The BSDF times the cosine is albedo·`tinted` + `plain`, which makes the albedo's derivative
/// free.
template <typename T>
struct BsdfValue {
  T tinted = 0, plain = 0;
  float pdf = 0;  ///< With which `Bsdf::sample` draws the direction, per solid angle.

  HL_HOST_DEVICE Vector3<T> with(Vector3<T> albedo) const { return albedo * tinted + plain; }
};

struct BsdfSample {
  Vec3 direction;
  /// Its `pdf` is 0 if the draw failed. For a sharp direction it is a probability.
  BsdfValue<float> value;
  bool sharp = false;
};

template <typename T>
struct Bsdf {
  using V = Vector3<T>;

  BsdfKind kind;
  V wo;      ///< Towards the viewer.
  V normal;  ///< The shading normal, on the viewer's side.
  T roughness = 0, metalness = 0;
  float eta = 1;  ///< The far side's index of refraction over that of the viewer's side.

  /// Whether it is nonzero for more than single directions.
  HL_HOST_DEVICE bool is_spread() const {
    return kind.scattering != Scattering::kNone && kind.scattering != Scattering::kSmoothGlass;
  }

  /// `wi` points towards the light.
  HL_HOST_DEVICE BsdfValue<T> evaluate(V wi) const {
    if (kind.scattering == Scattering::kIsotropic) return {0, 1 / (4 * kPi), 1 / (4 * kPi)};
    const T cos_i = dot(normal, wi);
    if (kind.scattering == Scattering::kLambert && cos_i > 0) {
      return {cos_i * (1 / kPi), 0, detached(cos_i) / kPi};
    }
    if (kind.scattering != Scattering::kMicrofacet) return {};
    if (cos_i > 0) return reflection(wi, cos_i);
    return kind.transmission > 0 && cos_i < 0 ? transmission(wi, -cos_i) : BsdfValue<T>{};
  }

  HL_HOST_DEVICE BsdfSample sample(Random& random) const {
    const Vec2 u = uniform2(random);
    const Vec2 choice = uniform2(random);
    if (kind.scattering == Scattering::kNone) return {};
    if (kind.scattering == Scattering::kSmoothGlass) return sample_smooth_glass(choice.x);
    const Mat3 basis = basis_around(normal);
    Vec3 wi;
    if (kind.scattering == Scattering::kIsotropic) {
      wi = sample_sphere(u);
    } else if (kind.scattering == Scattering::kLambert || choice.x < diffuse_chance()) {
      wi = basis * sample_cosine(u);
    } else {
      const Vec3 half = basis * ggx().sample_visible(transpose(basis) * wo, u);
      const bool reflects = choice.y < reflection_chance(reflectance(dot(wo, half)));
      wi = reflect(wo, half);
      if (!reflects) wi = kind.refracts ? refract(wo, half, eta) : -reflect(wi, normal);
      if (reflects != (dot(wi, normal) > 0)) return {};
    }
    return {wi, evaluate(wi)};
  }

 private:
  /// Narrower lobes would drown in rounding.
  static constexpr float kLeastAlpha = 1e-3F;

  HL_HOST_DEVICE Ggx<T> ggx() const { return {greater<T>(roughness * roughness, kLeastAlpha)}; }

  /// That of the part that is no metal.
  template <typename U>
  HL_HOST_DEVICE U reflectance(U cosine) const {
    if (!kind.schlick) return kind.specular * fresnel(cosine, eta);
    const float head_on = square((eta - 1) / (eta + 1));
    return kind.specular * (head_on + (1 - head_on) * schlick_weight(cosine));
  }

  /// Highlights are brighter than their share of the energy suggests, so they get extra samples.
  HL_HOST_DEVICE float diffuse_chance() const {
    const float through = 1 - reflectance(detached(dot(normal, wo)));
    return (1 - detached(metalness)) * (1 - kind.transmission) * (1 - 0.25F * kind.specular) *
           greater(through, 0.25F);
  }

  /// The chance that a sampled facet reflects rather than transmits.
  HL_HOST_DEVICE float reflection_chance(float facet_reflectance) const {
    if (kind.transmission == 0) return 1;
    const float passed = (1 - detached(metalness)) * (1 - facet_reflectance);
    return (1 - passed) / (1 - passed + passed * kind.transmission);
  }

  HL_HOST_DEVICE BsdfValue<T> reflection(V wi, T cos_i) const {
    const V half = unit(wo + wi);
    const T cos_o = dot(normal, wo), cos_h = dot(wo, half);
    const T facets = ggx().distribution(normal, half) * 0.25F;
    const T glossy = facets * ggx().masking_over_cosine(cos_o, cos_i);
    const T reflected = reflectance(cos_h), white = schlick_weight(cos_h);
    const T to_base = kind.coated ? (1 - reflectance(cos_i)) * (1 - reflectance(cos_o)) *
                                        (1 / (1 - mean_fresnel(eta)))
                                  : 1 - reflected;
    const T diffuse = to_base * cos_i * ((1 - kind.transmission) / kPi);
    const float glossy_pdf = detached(facets * ggx().masking_over_cosine(cos_o)) *
                             reflection_chance(detached(reflected));
    return {metalness * glossy * (1 - white) + (1 - metalness) * diffuse,
            glossy * (metalness * white + (1 - metalness) * reflected),
            mix(glossy_pdf, detached(cos_i) / kPi, diffuse_chance())};
  }

  /// A thin wall's lobe is that of the reflection, mirrored in the surface.
  HL_HOST_DEVICE BsdfValue<T> transmission(V wi, T cos_i) const {
    V half = unit(kind.refracts ? wo + wi * eta : wo - reflect(wi, normal));
    if (dot(half, normal) < 0) half = -half;
    const T cos_o = dot(normal, wo), cos_h = dot(wo, half), behind = -dot(wi, half);
    if (!(cos_h > 0) || (kind.refracts && !(behind > 0))) return {};
    T facets = ggx().distribution(normal, half);
    const T spread = cos_h * (1 / eta) - behind;
    facets = facets * (kind.refracts ? cos_h * behind / (spread * spread) : T(0.25F));
    const T reflected = reflectance(cos_h);
    const float scale = kind.transmission * (kind.refracts ? 1 / square(eta) : 1);
    return {(1 - metalness) * (1 - reflected) * scale * facets *
                ggx().masking_over_cosine(cos_o, cos_i),
            0,
            detached(facets * ggx().masking_over_cosine(cos_o)) * (1 - diffuse_chance()) *
                (1 - reflection_chance(detached(reflected)))};
  }

  HL_HOST_DEVICE BsdfSample sample_smooth_glass(float choice) const {
    const float reflected = fresnel(dot(normal, wo), eta);
    if (choice < reflected) return {reflect(wo, normal), {0, reflected, reflected}, true};
    // Radiance grows by the square of the index as a beam narrows.
    return {refract(wo, normal, eta), {(1 - reflected) / square(eta), 0, 1 - reflected}, true};
  }
};

}  // namespace hashlight::tracing
