#pragma once

#include <span>
#include <vector>

#include "mesh/surface.h"

namespace hashlight {

/// A point of a surface, and its unit normal.
struct SurfacePoint {
  Vec3 position, normal;
};

/// A surface cut into charts that lie flat and apart on a square texture.
struct Atlas {
  int size = 0;
  float texels_per_unit = 0;
  std::vector<std::uint32_t> sources;  ///< For each vertex, the surface's vertex that it copies.
  std::vector<Vec2> places;            ///< For each vertex, in texels.
  std::vector<Face> faces;             ///< Chart by chart.
  std::vector<std::size_t> chart_ends;
};

/// Throws `Error` if the texture is too small for the surface.
Atlas unwrap(const Surface& surface, std::span<const Vec3> normals, int size);

/// The texels that filtering on an atlas's faces can read, and what each of them shows.
struct TexelPoints {
  std::vector<std::uint32_t> texels;
  std::vector<SurfacePoint> points;
};
TexelPoints texel_points(const Atlas& atlas, const Surface& surface, std::span<const Vec3> normals);

/// Puts each of `colors` at its texel, and spreads them over the rest so that mipmaps stay true.
Texture fill_texture(int size, std::span<const std::uint32_t> texels,
                     std::span<const Srgb8> colors);

}  // namespace hashlight
