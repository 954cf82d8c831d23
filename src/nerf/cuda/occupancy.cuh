#pragma once

#include "nerf/cuda/weights.cuh"
#include "nerf/model/batch.h"

namespace hashlight::cuda {

/// The occupancy grid of nerf/model/occupancy.h in device memory.
class Occupancy {
 public:
  Occupancy(Queue& queue, const Model& model);

  Marcher marcher(const Stepper& stepper) const { return {stepper, shape_, clearance_.data()}; }

  void reset(const TrainingSet& set);
  void refresh(Weights& weights, const OccupancyRefresh& refresh);
  /// Empty if there has been no training.
  std::vector<float> read() const;
  void write(std::span<const float> thickness);
  std::vector<Clearance> read_clearance() const { return clearance_.download(); }

  struct Counters {
    int probes;
    float thickness;  ///< Of all of cascade 0.
  };

 private:
  void derive_clearance();

  Queue& queue_;
  OccupancyShape shape_;
  float threshold_;
  bool trained_ = false;
  Buffer<float> thickness_;
  Buffer<Clearance> clearance_, scratch_;
  Buffer<int> probes_;
  Buffer<Counters> counters_{1};
};

}  // namespace hashlight::cuda
