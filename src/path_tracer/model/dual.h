// Dual numbers, for derivatives in forward mode. A formula that is a template on its scalar type
// gives values with `float`, and derivatives too with `Dual`.
#pragma once

#include "math/scalar.h"

namespace hashlight::tracing {

/// A value and its partial derivatives with respect to up to three inputs.
struct Dual {
  float value = 0;
  Vec3 partials;

  Dual() = default;
  HL_HOST_DEVICE Dual(float number, Vec3 slopes = {}) : value(number), partials(slopes) {}
  HL_HOST_DEVICE explicit operator float() const { return value; }

  using D = Dual;
  friend HL_HOST_DEVICE D operator-(D a) { return {-a.value, -a.partials}; }
  friend HL_HOST_DEVICE D operator+(D a, D b) {
    return {a.value + b.value, a.partials + b.partials};
  }
  friend HL_HOST_DEVICE D operator-(D a, D b) {
    return {a.value - b.value, a.partials - b.partials};
  }
  friend HL_HOST_DEVICE D operator*(D a, float s) { return {a.value * s, a.partials * s}; }
  friend HL_HOST_DEVICE D operator*(float s, D a) { return a * s; }
  friend HL_HOST_DEVICE D operator*(D a, D b) {
    return {a.value * b.value, a.partials * b.value + b.partials * a.value};
  }
  friend HL_HOST_DEVICE D operator/(D a, D b) {
    const float quotient = a.value / b.value;
    return {quotient, (a.partials - b.partials * quotient) / b.value};
  }
  friend HL_HOST_DEVICE bool operator<(D a, D b) { return a.value < b.value; }
  friend HL_HOST_DEVICE bool operator>(D a, D b) { return a.value > b.value; }
};

/// The square root, or 0 for a negative number.
HL_HOST_DEVICE float root(float x) { return std::sqrt(greater(x, 0.0F)); }
HL_HOST_DEVICE Dual root(Dual x) {
  const float value = root(x.value);
  return {value, x.partials * (value > 0 ? 0.5F / value : 0)};
}

template <typename T>
HL_HOST_DEVICE T magnitude(T x) {
  return x < 0 ? -x : x;
}

template <typename T>
HL_HOST_DEVICE Vector3<T> unit(Vector3<T> v) {
  return v / root(dot(v, v));
}

/// The value without its derivatives.
template <typename T>
HL_HOST_DEVICE float detached(T x) {
  return static_cast<float>(x);
}
template <typename T>
HL_HOST_DEVICE Vec3 detached(Vector3<T> v) {
  return v.template as<float>();
}

}  // namespace hashlight::tracing
