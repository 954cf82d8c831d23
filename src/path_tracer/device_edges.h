#pragma once

#include "path_tracer/executor.h"

namespace hashlight::tracing {

/// Which faces meet in each edge, and the tables from which edges are drawn, in an executor's
/// memory. Faces meet if their corners are at the same places when this is made.
class DeviceEdges {
 public:
  DeviceEdges(Executor& executor, const MeshScene& scene);

  // Each table lasts until the next is asked for. Its count is 0 if no edge matters.
  EdgeTable for_silhouettes(const RayCamera& camera);
  EdgeTable for_shadows();

 private:
  bool shading_jumps_at(std::uint32_t half_edge) const;
  EdgeTable table_of(std::span<const float> weights);

  const MeshScene& scene_;
  std::vector<PackedFace> faces_;
  std::vector<std::uint32_t> twins_;  ///< As for `EdgeOutline`.
  Array<std::uint32_t> device_twins_;
  Array<AliasEntry> table_;
  Array<float> chances_;
};

}  // namespace hashlight::tracing
