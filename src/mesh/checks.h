#pragma once

#include "hashlight/mesh.h"

namespace hashlight {

/// What a use of a mesh reads, beside its positions and faces.
struct MeshNeeds {
  bool normals = true;
  bool colors = true;  ///< Those of the vertices, or a texture.
};

/// Throws `Error` unless a mesh that a caller may have built is consistent, and has what is needed.
void check_mesh(const Mesh& mesh, MeshNeeds needs);

}  // namespace hashlight
