#include "backend/cuda/batch.cuh"

namespace hashlight::cuda {
namespace {

constexpr int kThreads = 64;

/// Marching waits on one memory read after another, but needs no weights. So it runs beside the
/// previous step's backward pass, where its time is hidden.
__global__ void __launch_bounds__(kThreads)
    march_kernel(BatchPlan plan, TrainingSet set, Marcher marcher, Batch batch) {
  const int ray_count = plan.ray_count(batch.last->totals);
  const int index = thread_index();
  if (index == 0) batch.counters->totals.rays = ray_count;

  MarchedRay marched{.path = {}, .ray = index, .samples = 0};
  if (index < ray_count) {
    const TrainingRay ray = plan.draw_ray(set, marcher, index);
    batch.rays[index] = ray;
    batch.ray_totals[index] = {};
    marched.path = ray.path;

    const int room = batch.steps_per_ray(ray_count);
    std::uint16_t* const steps = batch.steps + index * room;
    for (int step = 0; step < ray.path.end && marched.samples < room;) {
      const int later = marcher.jump(ray.path, step);
      if (later == step) steps[marched.samples++] = step;
      step = greater(later, step + 1);
    }
  }
  const int place = warp_append(&batch.counters->marched, marched.samples > 0);
  if (marched.samples > 0) batch.marched[place] = marched;
}

}  // namespace

void march_rays(Queue& queue, const BatchPlan& plan, const TrainingSet& set, const Marcher& marcher,
                const Batch& batch) {
  queue.clear(batch.counters);
  queue.launch("rays", march_kernel, threads_for(batch.ray_capacity, kThreads), plan, set, marcher,
               batch);
}

}  // namespace hashlight::cuda
