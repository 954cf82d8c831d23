#pragma once

#include "path_tracer/executor.h"

namespace hashlight::tracing {

/// A scene's vertices, faces and BVH in an executor's memory.
class DeviceMesh {
 public:
  DeviceMesh(Executor& executor, const MeshScene& scene);

  /// Takes the scene's positions and normals, and refits the BVH.
  void move_vertices(const MeshScene& scene, bool with_normals);
  /// After jobs have changed the positions in place.
  void refit();
  const Array<Vec3>& positions() const { return positions_; }
  const Array<Vec3>& normals() const { return normals_; }
  void describe(SceneView& view) const;

 private:
  Executor& executor_;
  Array<PackedFace> faces_{executor_};
  Array<Vec3> positions_{executor_}, normals_{executor_}, colors_{executor_};
  Array<Vec2> uvs_{executor_};
  Array<BvhNode> nodes_{executor_};
  Array<BvhTriangle> triangles_{executor_};
  Array<int> order_{executor_};
  std::vector<std::uint32_t> levels_;  ///< As in `BvhShape`.
};

std::vector<PackedFace> packed_faces(const MeshScene& scene);

}  // namespace hashlight::tracing
