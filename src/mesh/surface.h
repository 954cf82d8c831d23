// Bare triangles, from their extraction to the face budget.
#pragma once

#include <vector>

#include "core/stage.h"
#include "hashlight/mesh.h"

namespace hashlight {

struct Surface {
  std::vector<Vec3> positions;
  std::vector<Face> faces;

  /// Points outwards, and is twice as long as the face's area.
  Vec3 area_vector(const Face& face) const {
    const Vec3 first = positions[face[0]];
    return cross(positions[face[1]] - first, positions[face[2]] - first);
  }
};

/// Drops the connected pieces that have less than `min_share` of all faces, but never the largest.
/// Leaves no vertex without a face.
void drop_fragments(Surface& surface, float min_share);

/// Collapses edges until at most `max_faces` remain.
void simplify(Surface& surface, std::size_t max_faces, const Stage& stage);

/// Of unit length.
std::vector<Vec3> vertex_normals(const Surface& surface);

}  // namespace hashlight
