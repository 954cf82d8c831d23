// Hierarchical clustering of faces, after Garland, Willmott and Heckbert, "Hierarchical Face
// Clustering on Polygonal Surfaces", 2001. Every cluster is a topological disc, so it can be laid
// flat without a cut.
#pragma once

#include "mesh/topology.h"

namespace hashlight {

/// A forest whose leaves are the faces. The nodes after those each join two others.
struct PatchTree {
  std::uint32_t leaves = 0;
  std::vector<std::array<std::uint32_t, 2>> joins;
  std::vector<std::uint32_t> roots;

  std::array<std::uint32_t, 2> halves(std::uint32_t node) const { return joins[node - leaves]; }
  /// In ascending order.
  std::vector<std::uint32_t> faces_of(std::uint32_t node) const;
};

/// The smallest patch again and again joins the neighbour that suits it best, up to `max_area`.
PatchTree join_patches(const Surface& surface, std::span<const Corner> twins, float max_area);

}  // namespace hashlight
