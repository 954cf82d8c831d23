#include <bit>
#include <optional>
#include <utility>

#include "device/parallel.h"
#include "extract/marching_cubes.h"

namespace hashlight {
namespace {

/// Corner i of a cube is at (bit 0, bit 1, bit 2) of i.
Vec3i corner_at(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

struct CubeEdge {
  int corner = 0;  ///< The lower end.
  int axis = 0;

  static CubeEdge between(int a, int b) {
    return {a & b, std::countr_zero(static_cast<unsigned>(a ^ b))};
  }
  int number() const { return corner * 3 + axis; }

  bool shares_side_with(CubeEdge other) const {
    const int varying = (corner ^ other.corner) | 1 << axis | 1 << other.axis;
    return varying != 7;
  }
};

using CubeTriangle = std::array<CubeEdge, 3>;
/// For each edge that the surface crosses, the next one on its way around the cube.
using Outline = std::array<std::optional<CubeEdge>, 24>;

/// The outline is drawn side by side, from nothing but that side's corners, so adjacent cubes
/// agree. Inside corners that lie diagonally are joined, which keeps thin things whole.
Outline outline_of(unsigned inside_corners) {
  Outline next;
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const bool upper = side % 2 == 1;
    const int base = upper ? 1 << axis : 0;
    const int u = 1 << (axis + (upper ? 1 : 2)) % 3;
    const int v = 1 << (axis + (upper ? 2 : 1)) % 3;
    const std::array ring{base, base + u, base + u + v, base + v};  // Anticlockwise from outside.
    const auto inside = [&](int i) { return (inside_corners >> ring[i & 3] & 1) != 0; };
    const auto edge_after = [&](int i) {
      return CubeEdge::between(ring[i & 3], ring[(i + 1) & 3]);
    };
    for (int i = 0; i < 4; ++i) {
      if (inside(i) || !inside(i + 1)) continue;
      int last_inside = i + 3;
      while (!inside(last_inside)) --last_inside;
      next[edge_after(i).number()] = edge_after(last_inside);
    }
  }
  return next;
}

/// Fills a loop by a fan none of whose spokes lies in a side, where the next cube might have one.
void fill_loop(std::vector<CubeEdge> loop, std::vector<CubeTriangle>& triangles) {
  const auto spoke_in_side = [&](CubeEdge end) { return loop[0].shares_side_with(end); };
  for (std::size_t turn = 0; turn < loop.size(); ++turn) {
    if (std::none_of(loop.begin() + 2, loop.end() - 1, spoke_in_side)) break;
    std::rotate(loop.begin(), loop.begin() + 1, loop.end());
  }
  for (std::size_t i = 2; i < loop.size(); ++i)
    triangles.push_back({loop[0], loop[i - 1], loop[i]});
}

/// The triangles for each set of inside corners.
std::array<std::vector<CubeTriangle>, 256> derive_cases() {
  std::array<std::vector<CubeTriangle>, 256> cases;
  for (unsigned inside = 0; inside < cases.size(); ++inside) {
    Outline next = outline_of(inside);
    for (std::size_t start = 0; start < next.size(); ++start) {
      std::vector<CubeEdge> loop;
      for (std::size_t at = start; next[at]; at = loop.back().number()) {
        loop.push_back(*std::exchange(next[at], std::nullopt));
      }
      if (!loop.empty()) fill_loop(loop, cases[inside]);
    }
  }
  return cases;
}

/// A block has a vertex on each crossed edge that starts at one of its samples.
struct BlockVertices {
  std::array<std::uint64_t, 3> crossed{};  ///< For each axis, a bit for each sample.
  std::uint32_t first = 0;

  std::uint32_t index(int axis, int sample) const {
    std::uint32_t before = std::popcount(crossed[axis] & ((std::uint64_t{1} << sample) - 1));
    for (int earlier = 0; earlier < axis; ++earlier) before += std::popcount(crossed[earlier]);
    return first + before;
  }
  std::uint32_t end() const {
    return first + std::popcount(crossed[0]) + std::popcount(crossed[1]) +
           std::popcount(crossed[2]);
  }
};

BlockVertices place_vertices(const Surroundings& around, Vec3i corner, std::vector<Vec3>& out) {
  constexpr float kMargin = 0.02F;  // So that no two vertices coincide.
  BlockVertices vertices;
  for (int axis = 0; axis < 3; ++axis) {
    for (int sample = 0; sample < SparseField::kBlockSize; ++sample) {
      const Vec3i at = SparseField::kSamples.offset(sample);
      const float from = around[at];
      const float to = around[at + kAxes[axis]];
      if ((from < 0) == (to < 0) || std::isunordered(from, to)) continue;
      vertices.crossed[axis] |= std::uint64_t{1} << sample;
      const float share = clamp(from / (from - to), kMargin, 1 - kMargin);
      out.push_back((corner + at).as<float>() + kAxes[axis].as<float>() * share);
    }
  }
  return vertices;
}

/// A bit for each inside corner of the cube at `at`; none if any corner is unknown.
unsigned inside_corners_at(const Surroundings& around, Vec3i at) {
  unsigned inside = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const float value = around[at + corner_at(corner)];
    if (std::isnan(value)) return 0;
    inside |= (value < 0 ? 1U : 0U) << corner;
  }
  return inside;
}

}  // namespace

Surface extract_surface(const SparseField& field) {
  constexpr std::size_t kRowsPerTask = 512;
  static const auto cases = derive_cases();
  auto vertices = large_vector<BlockVertices>(field.values.size());

  Surface surface;
  surface.positions =
      parallel_collect<Vec3>(vertices.size(), kRowsPerTask, [&](std::size_t row, auto& positions) {
        vertices[row] = place_vertices({field, row}, field.corner(row), positions);
      });
  for (std::size_t row = 1; row < vertices.size(); ++row) {
    vertices[row].first = vertices[row - 1].end();
  }

  surface.faces =
      parallel_collect<Face>(vertices.size(), kRowsPerTask, [&](std::size_t row, auto& faces) {
        const Surroundings around(field, row);
        for (int cube = 0; cube < SparseField::kBlockSize; ++cube) {
          const Vec3i at = SparseField::kSamples.offset(cube);
          const auto vertex_on = [&](CubeEdge edge) {
            const auto place = around.locate(at + corner_at(edge.corner));
            return vertices[place.row].index(edge.axis, place.sample);
          };
          for (const auto& [a, b, c] : cases[inside_corners_at(around, at)]) {
            faces.push_back({vertex_on(a), vertex_on(b), vertex_on(c)});
          }
        }
      });
  return surface;
}

}  // namespace hashlight
