// Small vectors, matrices and boxes. They are plain data, usable in host and device code alike.
#pragma once

#include <cmath>

#ifdef __CUDACC__
#define HL_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define HL_HOST_DEVICE inline
#endif

namespace hashlight {

struct Vec2 {
  float x = 0, y = 0;
};

template <typename T>
struct Vector3 {
  T x = 0, y = 0, z = 0;

  template <typename U>
  HL_HOST_DEVICE Vector3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  using V = Vector3;
  friend HL_HOST_DEVICE V operator+(V a, V b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend HL_HOST_DEVICE V operator-(V a, V b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend HL_HOST_DEVICE V operator*(V a, V b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend HL_HOST_DEVICE V operator+(V a, T s) { return {a.x + s, a.y + s, a.z + s}; }
  friend HL_HOST_DEVICE V operator-(V a, T s) { return {a.x - s, a.y - s, a.z - s}; }
  friend HL_HOST_DEVICE V operator*(V a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend HL_HOST_DEVICE V operator*(T s, V a) { return a * s; }
  friend HL_HOST_DEVICE V operator/(V a, T s) { return a * (1 / s); }
  friend HL_HOST_DEVICE V operator-(V a) { return {-a.x, -a.y, -a.z}; }
  friend HL_HOST_DEVICE V& operator+=(V& a, V b) { return a = a + b; }
  friend HL_HOST_DEVICE bool operator==(V a, V b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

  friend HL_HOST_DEVICE T dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend HL_HOST_DEVICE T length(V a) { return std::sqrt(dot(a, a)); }
  friend HL_HOST_DEVICE V normalize(V a) { return a / length(a); }
  friend HL_HOST_DEVICE V cross(V a, V b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};
using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;
using Vec3i = Vector3<int>;

/// A 3×3 matrix as its columns; the identity by default.
template <typename T>
struct Matrix3 {
  Vector3<T> x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

  template <typename U>
  HL_HOST_DEVICE Matrix3<U> as() const {
    return {x.template as<U>(), y.template as<U>(), z.template as<U>()};
  }

  friend HL_HOST_DEVICE Vector3<T> operator*(const Matrix3& m, Vector3<T> v) {
    return m.x * v.x + m.y * v.y + m.z * v.z;
  }
  friend HL_HOST_DEVICE Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
    return {a * b.x, a * b.y, a * b.z};
  }
  friend HL_HOST_DEVICE Matrix3 transpose(const Matrix3& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
  }
};
using Mat3 = Matrix3<float>;
using Mat3d = Matrix3<double>;

/// An axis-aligned box.
struct Bounds3 {
  Vec3 min, max;
};

}  // namespace hashlight
