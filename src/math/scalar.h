// Scalar helpers for code that runs on both host and device.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>

#include "hashlight/vec.h"

namespace hashlight {

inline constexpr float kPi = std::numbers::pi_v<float>;

// std::min and its kin take references, which device code cannot form to a host constant.
template <typename T>
HL_HOST_DEVICE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <typename T>
HL_HOST_DEVICE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}
template <typename T>
HL_HOST_DEVICE constexpr T clamp(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

template <typename T>
HL_HOST_DEVICE constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}
template <typename T>
HL_HOST_DEVICE constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

HL_HOST_DEVICE float mix(float a, float b, float share_of_b) { return a + (b - a) * share_of_b; }
HL_HOST_DEVICE float square(float value) { return value * value; }

HL_HOST_DEVICE std::uint32_t float_bits(float value) {
  std::uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

HL_HOST_DEVICE Vec2 operator*(Vec2 p, float s) { return {p.x * s, p.y * s}; }
HL_HOST_DEVICE float length(Vec2 p) { return std::sqrt(p.x * p.x + p.y * p.y); }

HL_HOST_DEVICE float min_component(Vec3 v) { return lesser(v.x, lesser(v.y, v.z)); }
HL_HOST_DEVICE float max_component(Vec3 v) { return greater(v.x, greater(v.y, v.z)); }

/// Applies `function` to each component.
template <typename Function>
HL_HOST_DEVICE Vec3 each(Vec3 v, Function function) {
  return {function(v.x), function(v.y), function(v.z)};
}

}  // namespace hashlight
