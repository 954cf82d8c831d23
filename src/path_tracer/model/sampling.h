// Drawing directions, points and entries of a table.
#pragma once

#include "math/random.h"
#include "path_tracer/model/dual.h"

namespace hashlight::tracing {

HL_HOST_DEVICE float mean(Vec3 v) { return (v.x + v.y + v.z) / 3; }
HL_HOST_DEVICE bool is_finite(Vec3 v) { return std::abs(v.x + v.y + v.z) < 3e38F; }
HL_HOST_DEVICE Vec3 absolute(Vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }
HL_HOST_DEVICE float fraction(float value) { return value - std::floor(value); }

/// A rotation that takes +z to a unit `normal` (Duff et al., "Building an Orthonormal Basis,
/// Revisited", 2017).
HL_HOST_DEVICE Mat3 basis_around(Vec3 normal) {
  const auto [x, y, z] = normal;
  const float sign = std::copysign(1.0F, z);
  const float a = -1 / (sign + z);
  const float b = x * y * a;
  return {{1 + sign * x * x * a, sign * b, -sign * x}, {b, sign + y * y * a, -y}, normal};
}

/// The unit vector at the height `z`, whose azimuth runs from −π to π as `turns` does from 0 to 1.
HL_HOST_DEVICE Vec3 on_sphere(float z, float turns) {
  const float radius = root(1 - z * z);
  const float azimuth = (2 * turns - 1) * kPi;
  return {radius * std::cos(azimuth), radius * std::sin(azimuth), z};
}

HL_HOST_DEVICE Vec2 uniform2(Random& random) { return {random.uniform(), random.uniform()}; }

HL_HOST_DEVICE Vec3 sample_sphere(Vec2 u) { return on_sphere(1 - 2 * u.x, u.y); }
HL_HOST_DEVICE Vec3 sample_cosine(Vec2 u) { return on_sphere(root(1 - u.x), u.y); }

/// The weights of a triangle's second and third corners, uniform over its area.
HL_HOST_DEVICE Vec2 sample_triangle(Vec2 u) { return u.x + u.y > 1 ? Vec2{1 - u.x, 1 - u.y} : u; }

/// One entry of a table for Walker's alias method, which draws from it in constant time.
struct alignas(8) AliasEntry {
  float keep = 1;  ///< The chance that a draw of this entry stays with it.
  std::uint32_t alias = 0;
};

/// The draw that starts at `index`, which must be uniform over the table.
HL_HOST_DEVICE std::uint32_t sample_from(const AliasEntry* table, std::uint32_t index,
                                         Random& random) {
  const AliasEntry entry = table[index];
  return random.uniform() < entry.keep ? index : entry.alias;
}

HL_HOST_DEVICE std::uint32_t sample_table(const AliasEntry* table, std::uint32_t size,
                                          Random& random) {
  return sample_from(table, random.below(size), random);
}

}  // namespace hashlight::tracing
