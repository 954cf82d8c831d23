// How the faces of a surface hang together. Corner 3·f + i is vertex i of face f, and also names
// the half-edge that leaves it.
#pragma once

#include <span>
#include <vector>

#include "mesh/surface.h"

namespace hashlight {

using Corner = std::uint32_t;
inline constexpr Corner kNoCorner = UINT32_MAX;

constexpr Corner next_corner(Corner corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
constexpr Corner previous_corner(Corner corner) { return next_corner(next_corner(corner)); }
inline std::uint32_t vertex_at(std::span<const Face> faces, Corner corner) {
  return faces[corner / 3][corner % 3];
}

/// The corners at each vertex.
class VertexCorners {
 public:
  explicit VertexCorners(const Surface& surface);

  std::span<const Corner> at(std::uint32_t vertex) const {
    return std::span(corners_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

 private:
  friend class VertexRings;

  std::vector<std::uint32_t> starts_;
  std::vector<Corner> corners_;
};

/// The vertices to which a half-edge leads from each vertex.
class VertexRings {
 public:
  explicit VertexRings(const Surface& surface);

  std::span<const std::uint32_t> around(std::size_t vertex) const { return ends_.at(vertex); }

 private:
  VertexCorners ends_;  ///< With each corner replaced by its half-edge's end.
};

/// For each half-edge, one that runs the other way, or `kNoCorner`. Twins are each other's.
std::vector<Corner> twin_edges(const Surface& surface);

bool is_closed(const Surface& surface);

/// Parts the sheets that touch at an edge or a vertex, and drops faces that lie back to back. A
/// closed surface stays closed. Returns for each vertex the one that it came from.
std::vector<std::uint32_t> make_manifold(Surface& surface);

}  // namespace hashlight
