#pragma once

#include <span>
#include <vector>

#include "hashlight/testbed.h"
#include "nerf/backend.h"

namespace hashlight {

/// Asks a model about points of the dataset's frame, and reads and edits its cells. `Testbed`
/// describes the calls that it passes on.
class Sampler {
 public:
  Sampler(Backend& backend, const ModelInfo& info);

  std::vector<float> densities(std::span<const Vec3d> points);
  std::vector<Vec3> colors(std::span<const Vec3d> points, std::span<const Vec3> directions);
  std::vector<float> activations(std::span<const Vec3d> points, std::span<const Vec3> directions,
                                 int layer, int neuron);
  NetworkSampleArrays network_samples(std::span<const Vec3d> points,
                                      std::span<const Vec3> directions);

  const OccupancyShape& shape() const { return shape_; }
  std::vector<Clearance> clearance() { return backend_.read_clearance(); }
  OccupiedCells occupied_cells();
  std::vector<ErasedCell> erase(std::span<const OccupancyCell> cells);
  void restore(std::span<const ErasedCell> cells);
  OccupiedCells erased_cells();

 private:
  /// Calls `ask(inputs)` on one piece of the samples after another, which bounds its memory.
  template <typename Ask>
  void in_pieces(std::span<const Vec3d> points, std::span<const Vec3> directions, const Ask& ask);
  int checked_index(OccupancyCell cell) const;

  Backend& backend_;
  const ModelInfo& info_;
  OccupancyShape shape_;
};

}  // namespace hashlight
