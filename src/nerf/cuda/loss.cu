#include "nerf/cuda/batch.cuh"

namespace hashlight::cuda {
namespace {

constexpr int kThreads = 256;

/// Thread i adds the error of ray i to the totals.
__device__ void score_ray(const Batch& batch) {
  BatchTotals& totals = batch.counters->totals;
  const int ray = thread_index();
  const bool scored = ray < totals.rays && batch.ray_totals[ray].transmittance != kDroppedRay;
  block_add(&totals.squared_error,
            scored ? batch.rays[ray].squared_error(batch.ray_totals[ray]) : 0.0F);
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
  if (first < batch.counters->totals.rays) score_ray(batch);
  if (first < rows) score_sample(plan, marcher, batch, rows, hdr);
}

}  // namespace

void score_rays(Queue& queue, const BatchPlan& plan, const Marcher& marcher, const Batch& batch,
                bool hdr) {
  queue.launch("loss", loss_kernel,
               threads_for(greater(batch.row_capacity, batch.ray_capacity), kThreads), plan,
               marcher, batch, hdr);
}

}  // namespace hashlight::cuda
