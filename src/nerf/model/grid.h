// The multiresolution hash grid: which table entries a point reads, and with what weights.
#pragma once

#include <cstdint>

#include "math/scalar.h"

namespace hashlight {

inline constexpr int kMaxGridLevels = 32;
inline constexpr int kMaxGridFeatures = 64;  ///< Of all levels together.

/// Where the grid is defined. It is false for NaN.
HL_HOST_DEVICE bool is_in_unit_cube(Vec3 p) {
  return p.x >= 0 && p.x <= 1 && p.y >= 0 && p.y <= 1 && p.z >= 0 && p.z <= 1;
}

struct GridLevel {
  float scale = 0;           ///< Cells across the scene cube.
  std::uint32_t offset = 0;  ///< The first entry, counted from the grid's start.
  std::uint32_t size = 0;    ///< Entries; a power of two if `hashed`.
  /// What y and z are multiplied by: primes if `hashed`, else the row and slice lengths. x is
  /// always multiplied by 1, so x neighbours mostly share a cache line.
  std::uint32_t y_factor = 0, z_factor = 0;
  bool hashed = false;

  /// The entry of a vertex, counted from the grid's start.
  HL_HOST_DEVICE std::uint32_t entry(std::uint32_t x, std::uint32_t y, std::uint32_t z) const {
    y *= y_factor;
    z *= z_factor;
    // A dense level's last vertices spill past its end and wrap round, once at most.
    const std::uint32_t dense = x + y + z;
    return offset + (hashed ? (x ^ y ^ z) & (size - 1) : lesser(dense, dense - size));
  }
};

/// The cell of one level that holds a point. Corner c is at (c & 1, c >> 1 & 1, c >> 2).
struct GridCell {
  Vector3<std::uint32_t> first;  ///< The vertex of corner 0.
  Vec3 fraction;

  /// `point` is in the unit cube.
  HL_HOST_DEVICE GridCell(const GridLevel& level, Vec3 point) {
    const Vec3 scaled = point * level.scale + 0.5F;
    const Vector3<int> whole = scaled.as<int>();
    first = whole.as<std::uint32_t>();
    fraction = scaled - whole.as<float>();
  }

  HL_HOST_DEVICE std::uint32_t entry(const GridLevel& level, std::uint32_t corner) const {
    return level.entry(first.x + (corner & 1), first.y + (corner >> 1 & 1),
                       first.z + (corner >> 2));
  }

  HL_HOST_DEVICE float weight(std::uint32_t corner) const {
    const Vec3 w = axis_weights(corner);
    return w.x * w.y * w.z;
  }

  /// The derivative of `weight` with respect to the point.
  HL_HOST_DEVICE Vec3 weight_gradient(const GridLevel& level, std::uint32_t corner) const {
    const Vec3 w = axis_weights(corner);
    const auto slope = [&](std::uint32_t bit) { return corner & bit ? level.scale : -level.scale; };
    return {slope(1) * w.y * w.z, w.x * slope(2) * w.z, w.x * w.y * slope(4)};
  }

 private:
  HL_HOST_DEVICE Vec3 axis_weights(std::uint32_t corner) const {
    return {corner & 1 ? fraction.x : 1 - fraction.x, corner & 2 ? fraction.y : 1 - fraction.y,
            corner & 4 ? fraction.z : 1 - fraction.z};
  }
};

}  // namespace hashlight
