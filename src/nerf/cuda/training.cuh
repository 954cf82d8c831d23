#pragma once

#include <optional>
#include <span>

#include "nerf/cuda/batch.cuh"
#include "nerf/cuda/occupancy.cuh"
#include "nerf/cuda/photos.cuh"

namespace hashlight::cuda {

/// The photos and batch buffers, and the order in which a step's stages run.
class Training {
 public:
  Training(Queue& queue, StageTimer& timer);

  void set_photos(std::span<const TrainingPhoto> photos);
  Photos& photos() { return photos_.value(); }
  /// Makes room for a batch, and returns where the current one is.
  Batch reserve(int batch_size, int feature_quarters);

  /// Holds the next batch's rays back until the work now on the main queue is done.
  void rays_depend_on_queued_work() { queue_.record(may_march_); }
  void compute_gradients(const BatchPlan& plan, Weights& weights, const Occupancy& occupancy);
  /// Waits for the last batch.
  BatchTotals totals() const;
  std::vector<PhotoTerms> photo_gradients() const { return d_photos_.download(); }

 private:
  Queue& queue_;
  Queue ray_queue_;
  Event may_march_, marched_;

  std::optional<Photos> photos_;

  /// Two, used in turn: a batch is marched while the one before is still being learnt.
  Buffer<BatchCounters> counters_{2};
  int current_ = 0;
  Buffer<TrainingRay> rays_;
  Buffer<Segment> ray_totals_;
  Buffer<MarchedRay> marched_rays_;
  Buffer<SampleRun> runs_;
  Buffer<TracedSample> traced_;
  Buffer<TrainedPoint> trained_points_;
  Buffer<TrainedOutput> trained_outputs_;
  Buffer<Half4> features_, d_features_;

  Buffer<Half4> d_views_;
  Buffer<Vec3> d_points_;
  Buffer<PhotoTerms> d_photos_;
};

}  // namespace hashlight::cuda
