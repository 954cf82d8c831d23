#pragma once

#include <vector>

#include "hashlight/mesh_scene.h"
#include "path_tracer/model/bvh.h"

namespace hashlight::tracing {

/// The shape of a BVH. Its boxes are left to the jobs of model/refit.h.
struct BvhShape {
  std::vector<BvhNode> nodes;         ///< Level by level, from the root.
  std::vector<std::uint32_t> levels;  ///< Each level's first node, and then the number of nodes.
  std::vector<int> order;             ///< The faces as the leaves hold them.
};

BvhShape build_bvh(const MeshScene& scene);

}  // namespace hashlight::tracing
