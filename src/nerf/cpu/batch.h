// The stages of a training step, in order. Each worker takes a fixed share of the batch through
// them, so a step's result depends on the number of threads only in rounding, and never on timing.
#pragma once

#include <span>
#include <vector>

#include "nerf/cpu/network.h"
#include "nerf/model/batch.h"
#include "train/photo_terms.h"

namespace hashlight::cpu {

struct BatchRay {
  TrainingRay drawn;
  Segment total;
  RayGradient gradient;
};

struct VisibleSample {
  int ray = 0;  ///< Counted within its shard.
  int step = 0;
  PathSample on_path;
  CompositedSample composited;
};

/// Up to a block of the samples that were selected for the backward pass.
struct TrainedBlock {
  Row3 points, directions;
  RawSample gradients[kBlockSize];
  const VisibleSample* samples[kBlockSize] = {};
  int count = 0;
};

/// One worker's share of a batch. Its arrays keep their memory from step to step.
struct alignas(64) Shard {
  int first_ray = 0;
  std::vector<BatchRay> rays;
  std::vector<VisibleSample> visible;
  std::vector<TrainedBlock> trained;
  std::vector<Row> d_features;  ///< [trained.size() × grid_features]
  BatchTotals totals;

  // Only with `BatchPlan::photo_gradients`.
  std::vector<Row> d_views;  ///< [trained.size() × view_size]
  std::vector<PhotoTerms> d_photos;
};

/// Starts a shard afresh with the batch's rays `range`.
void draw_rays(const BatchPlan& plan, const TrainingSet& set, const Marcher& marcher,
               const BatchTotals& last, IndexRange range, Shard& shard);

/// Finds the visible samples and each ray's total.
void trace_rays(const BatchPlan& plan, const TrainingSet& set, const Marcher& marcher,
                Network& network, int worker, Shard& shard);

/// Finds the visible samples' gradients, and selects the samples to train on.
void differentiate_loss(const BatchPlan& plan, const TrainingSet& set, const BatchTotals& last,
                        bool hdr, Shard& shard);

/// Carries those gradients back through the MLPs.
void backpropagate(const BatchPlan& plan, const TrainingSet& set, Network& network, int worker,
                   Shard& shard);

/// Carries them on to the photos' `PhotoTerms`.
void differentiate_photos(const BatchPlan& plan, const TrainingSet& set, const Marcher& marcher,
                          Network& network, Shard& shard);

/// Adds all shards' gradients to the network's.
void scatter_gradients(const Team& team, std::span<const Shard> shards, Network& network);

/// Updates `TrainingSet::tile_errors`.
void record_errors(std::span<const Shard> shards, std::span<float> tile_errors);
BatchTotals sum_totals(std::span<const Shard> shards, const BatchTotals& last);
std::vector<PhotoTerms> sum_photo_gradients(std::span<const Shard> shards);

}  // namespace hashlight::cpu
