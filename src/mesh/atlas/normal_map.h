// Keeping in a normal map the detail that simplification took from a surface.
#pragma once

#include "mesh/atlas/texels.h"
#include "mesh/topology.h"

namespace hashlight {

/// For each vertex, the unit direction across its normal in which the texture's x grows. Faces
/// count by their angles, as in Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008.
/// `positions` and `normals` are those of the atlas's vertices.
std::vector<Vec3> vertex_tangents(const Atlas& atlas, std::span<const Vec3> positions,
                                  std::span<const Vec3> normals);

/// A surface before its simplification.
class DetailedSurface {
 public:
  explicit DetailedSurface(Surface surface);

  /// The unit normal of the part that lies along the normal of `point`. The search walks along
  /// edges from the vertex `start`, which it moves there, so it never jumps to the other side of a
  /// sheet.
  Vec3 normal_over(const SurfacePoint& point, std::uint32_t& start) const;

 private:
  Surface surface_;
  std::vector<Vec3> normals_;
  VertexRings rings_;
};

/// The map, by glTF's rules, that gives `points` the normals of `detail`. They belong to those of
/// `texels`. For each vertex of the atlas, `detail_vertices` has the one that it was in `detail`.
Texture bake_normal_map(const DetailedSurface& detail,
                        std::span<const std::uint32_t> detail_vertices, const Atlas& atlas,
                        const TexelMap& texels, std::span<const SurfacePoint> points,
                        std::span<const Vec3> tangents);

}  // namespace hashlight
