#pragma once

#include "device/parallel.h"
#include "mesh/atlas/atlas.h"
#include "mesh/raster.h"

namespace hashlight {

/// A point of one of an atlas's faces.
struct FacePoint {
  std::uint32_t face = 0;
  Vec3 weights;

  /// Interpolates the values of the vertices.
  Vec3 of(std::span<const Face> faces, std::span<const Vec3> values) const {
    const auto [a, b, c] = faces[face];
    return blend(weights, values[a], values[b], values[c]);
  }
};

/// What each texel of an atlas shows. Those that filtering on a face can read have a point of their
/// own. The rest repeat the nearest of those, so that mipmaps stay true.
struct TexelMap {
  int size = 0;
  std::vector<FacePoint> points;
  std::vector<std::uint32_t> texels;  ///< For each point, its own.
  std::vector<std::uint32_t> shown;   ///< For each texel, an index into `points`.

  explicit TexelMap(const Atlas& atlas);

  /// Where `points` are, from the atlas's faces and the values of its vertices.
  std::vector<SurfacePoint> surface_points(std::span<const Face> faces,
                                           std::span<const Vec3> positions,
                                           std::span<const Vec3> normals) const;

  /// From a value for each point to one for each texel.
  template <typename T>
  std::vector<T> spread(const std::vector<T>& values) const {
    auto all = large_vector<T>(shown.size());
    parallel_for(shown.size(), 1 << 14, [&](std::size_t i) { all[i] = values[shown[i]]; });
    return all;
  }
};

}  // namespace hashlight
