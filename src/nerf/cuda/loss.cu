#include "nerf/cuda/batch.cuh"

namespace hashlight::cuda {
namespace {

constexpr int kThreads = 256;

/// Thread i compares ray i with its pixel.
__global__ void __launch_bounds__(kThreads)
    score_kernel(BatchPlan plan, TrainingSet set, Batch batch) {
  BatchTotals& totals = batch.counters->totals;
  if (blockIdx.x * kThreads >= totals.rays) return;
  const int index = thread_index();
  float error = 0;
  if (index < totals.rays && batch.ray_totals[index].transmittance != kDroppedRay &&
      batch.rays[index].tile >= 0) {
    TrainingRay& ray = batch.rays[index];
    error = ray.squared_error(batch.ray_totals[index]);
    ray.trust = plan.trust(ray, error, set, batch.last->totals);
    // Of two rays in one tile, either may count.
    set.tile_errors[ray.tile] = Distractors::updated(set.tile_errors[ray.tile], error);
  }
  block_add(&totals.squared_error, error);
  block_add(&totals.typical_error, Distractors::typical(error));
}

/// Thread i finds the gradient of row i, and enters it for the backward pass if it is selected.
__device__ void score_sample(const BatchPlan& plan, const Marcher& marcher, const Batch& batch,
                             int rows, bool hdr) {
  const int row = thread_index();
  bool visible = false;
  float size = 0;
  float scale = 0;
  Vec3 point, direction;
  int photo = 0;
  RawSample gradient;
  if (row < rows) {
    const TracedSample sample = batch.traced[row];
    const Segment total = batch.ray_totals[sample.ray];
    visible = sample.composited.weight >= 0 && total.transmittance != kDroppedRay;
    if (visible) {
      const TrainingRay& ray = batch.rays[sample.ray];
      const PathSample at = marcher.sample(ray.path, sample.step);
      gradient = plan.sample_gradient(ray, plan.ray_gradient(ray, total), sample.composited,
                                      sample.step, at.distance, hdr);
      size = gradient_size(gradient);
      scale = plan.selection_scale(batch.last->totals, sample.ray, sample.step, size);
      point = at.point;
      direction = ray.path.ray.direction;
      photo = ray.photo;
    }
  }

  const int place = block_append(batch.trained.count, scale > 0);
  if (scale > 0 && place < batch.trained.capacity) {
    batch.trained.points[place] = {point, row};
    batch.trained.outputs[place] = TrainedOutput::of(gradient * scale, direction, photo);
  }
  block_add(&batch.counters->totals.visible, visible ? 1 : 0);
  block_add(&batch.counters->totals.gradient, size);
}

__global__ void __launch_bounds__(kThreads)
    loss_kernel(BatchPlan plan, Marcher marcher, Batch batch, bool hdr) {
  const int first = blockIdx.x * kThreads;
  const int rows = lesser(batch.counters->totals.evaluated, batch.row_capacity);
  if (first < rows) score_sample(plan, marcher, batch, rows, hdr);
}

}  // namespace

void score_rays(Queue& queue, const BatchPlan& plan, const TrainingSet& set, const Marcher& marcher,
                const Batch& batch, bool hdr) {
  queue.launch("loss", score_kernel, threads_for(batch.ray_capacity, kThreads), plan, set, batch);
  queue.launch("loss", loss_kernel, threads_for(batch.row_capacity, kThreads), plan, marcher, batch,
               hdr);
}

}  // namespace hashlight::cuda
