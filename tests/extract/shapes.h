// Known shapes, and measures of surfaces.
#pragma once

#include <algorithm>
#include <numbers>

#include "extract/marching_cubes.h"
#include "math/random.h"

namespace hashlight::testing {

/// `value(point)` on a cube of `side` blocks.
template <typename Value>
SparseField dense_field(int side, Value value) {
  SparseField field(Lattice(std::vector<Voxel>(1)).transposed(Kernel::cube(side)));
  for (std::size_t row = 0; row < field.values.size(); ++row) {
    for (int sample = 0; sample < SparseField::kBlockSize; ++sample) {
      const Vec3i at = field.corner(row) + SparseField::kSamples.offset(sample);
      field.values[row][sample] = value(at.as<float>());
    }
  }
  return field;
}

/// A sphere around (radius + 2.3, the same, the same).
inline Surface sphere_surface(float radius) {
  const int side = static_cast<int>(2 * radius + 6) / SparseField::kSide + 1;
  return extract_surface(
      dense_field(side, [&](Vec3 p) { return length(p - (radius + 2.3F)) - radius; }));
}

/// A closed tangle. Its 29³ inner cubes hold each case of marching cubes about a hundred times.
inline Surface noise_surface() {
  Random random(5, 0);
  return extract_surface(dense_field(8, [&](Vec3 p) {
    return min_component(p) == 0 || max_component(p) == 31 ? 1 : random.uniform() - 0.5F;
  }));
}

inline double ball_volume(double radius) { return 4 * std::numbers::pi / 3 * std::pow(radius, 3); }

/// Positive if the faces look outwards.
inline double enclosed_volume(const Surface& surface) {
  double volume = 0;
  for (const Face& face : surface.faces) {
    volume += dot(surface.positions[face[0]], surface.area_vector(face)) / 6;
  }
  return volume;
}

inline std::vector<std::pair<unsigned, unsigned>> sorted_edges(const Surface& surface) {
  std::vector<std::pair<unsigned, unsigned>> edges;
  for (const auto& [a, b, c] : surface.faces) edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
  std::ranges::sort(edges);
  return edges;
}

/// Whether each edge is used equally often in both directions.
inline bool is_watertight(const Surface& surface) {
  Surface flipped = surface;
  for (Face& face : flipped.faces) std::swap(face[0], face[1]);
  return sorted_edges(surface) == sorted_edges(flipped);
}

/// Whether each edge is used exactly once in each direction.
inline bool is_closed_manifold(const Surface& surface) {
  const auto edges = sorted_edges(surface);
  return std::ranges::adjacent_find(edges) == edges.end() && is_watertight(surface);
}

/// How far the vertex that is farthest from a sphere lies from it.
inline float worst_miss(const Surface& surface, Vec3 center, float radius) {
  float worst = 0;
  for (const Vec3 p : surface.positions) {
    worst = std::max(worst, std::abs(length(p - center) - radius));
  }
  return worst;
}

}  // namespace hashlight::testing
