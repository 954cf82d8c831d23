// Bare triangles, from their extraction to the face budget.
#pragma once

#include <functional>
#include <vector>

#include "core/stage.h"
#include "hashlight/mesh.h"
#include "mesh/disjoint_sets.h"

namespace hashlight {

/// A point of a surface, and its unit normal.
struct SurfacePoint {
  Vec3 position, normal;
};

struct Surface {
  std::vector<Vec3> positions;
  std::vector<Face> faces;

  /// Points outwards, and is twice as long as the face's area.
  Vec3 area_vector(const Face& face) const {
    const Vec3 first = positions[face[0]];
    return cross(positions[face[1]] - first, positions[face[2]] - first);
  }
};

/// The sets of vertices that faces join.
DisjointSets connected_pieces(const Surface& surface);

/// Drops the connected pieces that have less than `min_share` of all faces, but never the largest.
/// Leaves no vertex without a face.
void drop_fragments(Surface& surface, float min_share);

/// Drops the faces for which `is_kept` is false, and the vertices that are then unused.
void keep_faces(Surface& surface, const std::function<bool(const Face&)>& is_kept);

/// Collapses edges until at most `max_faces` remain, and keeps the surface manifold. Returns for
/// each vertex the one that it was before.
std::vector<std::uint32_t> simplify(Surface& surface, std::size_t max_faces, const Stage& stage);

double surface_area(const Surface& surface);

/// Of unit length.
std::vector<Vec3> vertex_normals(const Surface& surface);

}  // namespace hashlight
