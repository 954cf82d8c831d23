#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nerf/cpu/network.h"
#include "nerf/model/batch.h"

namespace hashlight::cpu {

/// The occupancy grid's thicknesses, and the clearances that follow from them.
class Occupancy {
 public:
  Occupancy(const Model& model, const Team& team);

  void reset(std::span<const TrainingPhoto> photos);
  void refresh(const OccupancyRefresh& refresh, Network& network);

  Marcher marcher(const Stepper& stepper) const { return {stepper, shape_, clearance_.data()}; }
  /// Empty while all space counts as empty.
  const std::vector<float>& thickness() const { return thickness_; }
  const std::vector<Clearance>& clearance() const { return clearance_; }
  void write(std::span<const float> thickness);

 private:
  void probe(const OccupancyRefresh& refresh, IndexRange cells, Evaluator& evaluator,
             const float* weights);
  void derive_clearance();
  /// Calls `visit(index)` for `count` cells from `first` on, in parallel.
  template <typename Visit>
  void for_cells(int first, int count, const Visit& visit) const;

  const Team& team_;
  OccupancyShape shape_;
  float threshold_;
  std::vector<float> thickness_;
  std::vector<Clearance> clearance_, spread_;
};

}  // namespace hashlight::cpu
