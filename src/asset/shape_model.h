#pragma once

#include "asset/processor.h"
#include "mesh/surface.h"
#include "path_tracer/device_mesh.h"

namespace hashlight::fitting {

/// Holds the mesh of model/shape.h, and runs its jobs. Positions count from `origin`.
class ShapeModel {
 public:
  ShapeModel(const Processor& processor, const Mesh& mesh, Vec3d origin);

  void describe(SceneView& scene) const { traced_.describe(scene); }
  VertexGradient* gradients() const { return of_vertices_.data(); }

  /// Uses up the gradient, which came from so many `pixels`. `progress` runs from 0 to 1 over the
  /// fit.
  void step(const Batch& batch, float pixels, float progress, float rate, int sweeps);
  /// Replaces the positions, normals and tangents of `mesh`.
  void write_to(Mesh& mesh) const;

 private:
  struct Welded;

  ShapeModel(const Processor& processor, const MeshScene& scene, const Welded& welded);
  /// Improves `smooth`, which starts as the last step's answer.
  void smoothen(const Array<Vec3>& rough, const Array<Vec3>& smooth, float stiffness, int sweeps);
  void place_vertices();

  const Processor& processor_;
  Vec3d origin_;
  float area_;
  DeviceMesh traced_;
  Array<std::uint32_t> nodes_;  ///< For each vertex.
  Array<VertexGradient> of_vertices_;

  Array<PackedFace> faces_;
  Array<std::uint32_t> twins_, starts_;
  Array<Wedge> wedges_;
  Array<Vec3> positions_;
  Array<Texel> normals_, moments_;
  Array<VertexGradient> of_nodes_;
  Array<float> unrest_;
  Array<Vec3> rough_, spare_, smooth_gradients_, smooth_steps_;
  ShapeView view_;
  int steps_ = 0;
};

}  // namespace hashlight::fitting
