// Real spherical harmonics of the first four bands, which encode the viewing direction.
#pragma once

#include "hashlight/vec.h"

namespace hashlight {

inline constexpr int kHarmonics = 16;

/// Writes the harmonics of the unit vector (x, y, z). `Number` is `float`, or `Dual` to
/// differentiate them.
template <typename Number>
HL_HOST_DEVICE void harmonics(Number x, Number y, Number z, Number* out) {
  const Number xx = x * x;
  const Number yy = y * y;
  const Number zz = z * z;
  const Number one{1};
  out[0] = one * 0.28209479F;
  out[1] = y * -0.48860251F;
  out[2] = z * 0.48860251F;
  out[3] = x * -0.48860251F;
  out[4] = x * y * 1.09254843F;
  out[5] = y * z * -1.09254843F;
  out[6] = (zz * 3.0F - one) * 0.31539157F;
  out[7] = x * z * -1.09254843F;
  out[8] = (xx - yy) * 0.54627422F;
  out[9] = y * (xx * 3.0F - yy) * -0.59004359F;
  out[10] = x * y * z * 2.89061144F;
  out[11] = y * (zz * 5.0F - one) * -0.45704580F;
  out[12] = z * (zz * 5.0F - one * 3.0F) * 0.37317633F;
  out[13] = x * (zz * 5.0F - one) * -0.45704580F;
  out[14] = z * (xx - yy) * 1.44530572F;
  out[15] = x * (xx - yy * 3.0F) * -0.59004359F;
}

/// A value and its gradient with respect to a vector.
struct Dual {
  float value = 0;
  Vec3 gradient{};

  friend HL_HOST_DEVICE Dual operator-(Dual a, Dual b) {
    return {a.value - b.value, a.gradient - b.gradient};
  }
  friend HL_HOST_DEVICE Dual operator*(Dual a, Dual b) {
    return {a.value * b.value, a.gradient * b.value + b.gradient * a.value};
  }
  friend HL_HOST_DEVICE Dual operator*(Dual a, float s) { return {a.value * s, a.gradient * s}; }
};

/// Carries the gradient of the harmonics back to their direction.
HL_HOST_DEVICE Vec3 harmonics_backward(Vec3 direction, const float* d_harmonics) {
  Dual values[kHarmonics];
  harmonics<Dual>({direction.x, {1, 0, 0}}, {direction.y, {0, 1, 0}}, {direction.z, {0, 0, 1}},
                  values);
  Vec3 sum;
  for (int i = 0; i < kHarmonics; ++i) sum += values[i].gradient * d_harmonics[i];
  return sum;
}

}  // namespace hashlight
