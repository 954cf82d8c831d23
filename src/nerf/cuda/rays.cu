#include "nerf/cuda/batch.cuh"

namespace hashlight::cuda {
namespace {

constexpr int kThreads = 64;

/// Returns the samples in them.
__device__ int list_runs(const Marcher& marcher, const RayPath& path, SampleRun* runs) {
  int count = 0;
  int samples = 0;
  int shift = -1;
  for (PathCursor cursor; cursor.step < path.end && samples < kMaxRaySamples;) {
    if (!marcher.approach(path, cursor)) continue;
    if (cursor.step - samples != shift) ++count;
    shift = cursor.step - samples;
    cursor.step = count == kMaxRuns ? path.end : cursor.occupied_end;
    samples = lesser(cursor.step - shift, kMaxRaySamples);
    runs[count - 1] = {static_cast<std::uint16_t>(samples), static_cast<std::uint16_t>(shift)};
  }
  return samples;
}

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
    marched.samples = list_runs(marcher, ray.path, batch.runs + index * kMaxRuns);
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
