#pragma once

#include "asset/processor.h"
#include "asset/schedule.h"
#include "mesh/surface.h"
#include "path_tracer/device_mesh.h"

namespace hashlight::fitting {

struct ShapeEffort {
  int period = 1;         ///< The fit's steps for each move of the vertices.
  int sweeps = 0;         ///< That smooth a move.
  int outline_views = 0;  ///< That each edge tries for a move.
  float rate = 0;         ///< For a fit of a thousand steps.
};

/// Holds the mesh of model/shape.h, and runs its jobs. Positions count from `origin`.
class ShapeModel {
 public:
  ShapeModel(const Processor& processor, const Mesh& mesh, Vec3d origin, ShapeEffort effort);

  void describe(SceneView& scene) const { traced_.describe(scene); }
  VertexGradient* gradients() const { return of_vertices_.data(); }

  /// Now and then uses up the gradient, to which `batch` has added so many `pixels`.
  void step(FitTime time, const Batch& batch, std::size_t pixels);
  /// Replaces the positions, normals and tangents of `mesh`.
  void write_to(Mesh& mesh) const;

 private:
  struct Welded;

  ShapeModel(const Processor& processor, const MeshScene& scene, const Welded& welded,
             ShapeEffort effort);
  /// Into `rough_`, from the gradients of so many `pixels`.
  void gather_gradient(FitTime time, const Batch& batch, float pixels);
  /// Improves `smooth`, which starts as the last step's answer.
  void smoothen(const Array<Vec3>& rough, const Array<Vec3>& smooth, float stiffness);
  void place_vertices();

  const Processor& processor_;
  Vec3d origin_;
  ShapeEffort effort_;
  float area_;
  float unit_;   ///< The length in which weights and rates count.
  float reach_;  ///< How far a vertex may move in all.
  DeviceMesh traced_;
  Array<std::uint32_t> nodes_;  ///< For each vertex.
  Array<VertexGradient> of_vertices_;

  Array<PackedFace> faces_;
  Array<std::uint32_t> twins_, starts_;
  Array<Wedge> wedges_;
  Array<Vec3> first_positions_, positions_;
  Array<Texel> normals_, moments_;
  Array<VertexGradient> of_nodes_;
  Array<float> unrest_;
  Array<Vec3> rough_, spare_, smooth_gradients_, smooth_steps_;
  ShapeView view_;
  int moves_ = 0;
};

}  // namespace hashlight::fitting
