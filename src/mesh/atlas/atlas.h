#pragma once

#include <span>
#include <vector>

#include "mesh/surface.h"

namespace hashlight {

/// A surface cut into charts that lie flat and apart on a square texture. None is mirrored.
struct Atlas {
  int size = 0;
  float texels_per_unit = 0;
  std::vector<std::uint32_t> sources;  ///< For each vertex, the surface's vertex that it copies.
  std::vector<Vec2> places;            ///< For each vertex, in texels.
  std::vector<Face> faces;             ///< Chart by chart.
  std::vector<std::size_t> chart_ends;

  /// For each vertex, its source's value.
  template <typename T>
  std::vector<T> copies_of(const std::vector<T>& values) const {
    std::vector<T> copies;
    copies.reserve(sources.size());
    for (const std::uint32_t source : sources) copies.push_back(values[source]);
    return copies;
  }
};

/// Throws `Error` if the texture is too small for the surface.
Atlas unwrap(const Surface& surface, int size, const Stage& stage);

}  // namespace hashlight
