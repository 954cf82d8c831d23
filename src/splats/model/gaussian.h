// What a splat's parameters mean.
#pragma once

#include "hashlight/splats.h"
#include "math/harmonics.h"
#include "math/scalar.h"

namespace hashlight::splats {

/// The harmonic of degree 0.
inline constexpr float kConstantHarmonic = 0.28209479F;

HL_HOST_DEVICE float opacity_of(float logit) { return 1 / (1 + std::exp(-logit)); }
/// Stays finite at 0 and 1.
HL_HOST_DEVICE float logit_of(float opacity) {
  const float inside = clamp(opacity, 1e-6F, 1 - 1e-6F);
  return std::log(inside / (1 - inside));
}

/// Between a colour that is the same from all sides and the first coefficient.
HL_HOST_DEVICE Vec3 base_color_of(Vec3 coefficient) {
  return coefficient * kConstantHarmonic + 0.5F;
}
HL_HOST_DEVICE Vec3 coefficient_of(Vec3 color) { return (color - 0.5F) / kConstantHarmonic; }

HL_HOST_DEVICE float squared_length(SplatRotation q) { return q.w * q.w + dot(q.xyz, q.xyz); }

HL_HOST_DEVICE SplatRotation unit(SplatRotation q) {
  const float inverse = 1 / std::sqrt(squared_length(q));
  return {q.w * inverse, q.xyz * inverse};
}

/// Hamilton's product: `b`, and then `a`.
HL_HOST_DEVICE SplatRotation after(SplatRotation a, SplatRotation b) {
  return {a.w * b.w - dot(a.xyz, b.xyz), b.xyz * a.w + a.xyz * b.w + cross(a.xyz, b.xyz)};
}

HL_HOST_DEVICE Mat3 matrix_of(SplatRotation q) {
  const float s = 2 / squared_length(q);
  const float w = q.w;
  const auto [x, y, z] = q.xyz;
  return {{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
          {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
          {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}};
}

HL_HOST_DEVICE Vec3 scale_of(const SplatShape& shape) {
  return each(shape.log_scale, [](float value) { return std::exp(value); });
}

/// The splat's axes as columns, each as long as its standard deviation. The covariance is this
/// matrix times its transpose.
HL_HOST_DEVICE Mat3 axes_of(const SplatShape& shape) {
  const Mat3 turn = matrix_of(shape.rotation);
  const Vec3 scale = scale_of(shape);
  return {turn.x * scale.x, turn.y * scale.y, turn.z * scale.z};
}

/// The colour that a camera sees along the unit `direction`.
HL_HOST_DEVICE Vec3 color_along(const SplatColors& colors, Vec3 direction, int degree) {
  float basis[kHarmonics];
  harmonics(direction.x, direction.y, direction.z, basis);
  Vec3 sum = base_color_of(colors.harmonics[0]);
  if (degree > 0) {
    // Harmonics above the degree are zero, so one loop of a fixed length serves all degrees.
    for (int k = 1; k < kHarmonics; ++k) sum += colors.harmonics[k] * basis[k];
  }
  return each(sum, [](float value) { return greater(value, 0.0F); });
}

/// Carries the gradient of that colour, before it is clamped, back to the direction.
HL_HOST_DEVICE Vec3 color_backward(const SplatColors& colors, Vec3 direction, Vec3 d_color) {
  float d_basis[kHarmonics];
  for (int k = 0; k < kHarmonics; ++k) d_basis[k] = dot(colors.harmonics[k], d_color);
  return harmonics_backward(direction, d_basis);
}

}  // namespace hashlight::splats
