// Laying a disc of faces flat. Tutte's embedding ("How to Draw a Graph", 1963) has no folds. From
// there, the symmetric Dirichlet energy falls by steps that make none, as in Rabinovich, Poranne,
// Panozzo and Sorkine-Hornung, "Scalable Locally Injective Mappings", 2017, but with one weight a
// face, so that both coordinates share a matrix.
#pragma once

#include <optional>

#include "mesh/topology.h"

namespace hashlight {

/// A piece of a surface in the plane, at its true size. With y down, it is seen from outside.
struct Chart {
  std::vector<std::uint32_t> sources;  ///< For each vertex, the surface's vertex that it copies.
  std::vector<Vec2> places;
  std::vector<Face> faces;
  std::vector<std::uint32_t> outline;  ///< Its vertices, in order.
  float area = 0;
};

/// There is no chart if the faces are no disc, or would stretch too much or cover each other, but
/// one face always has one. `faces` hang together and are in ascending order. Lengths well below
/// `texel` do not matter.
std::optional<Chart> flatten(const Surface& surface, std::span<const Corner> twins,
                             std::span<const std::uint32_t> faces, float texel);

}  // namespace hashlight
