#include "nerf/cuda/batch.cuh"

namespace hashlight::cuda {
namespace {

constexpr int kThreads = 64;

/// Lists a ray's runs and counts its samples. The few rays that outgrow their place move their list
/// to a larger one, from `spare` on. Returns false if the batch has no room left for that.
__device__ bool list_runs(const Marcher& marcher, const Batch& batch, int spare, MarchedRay& ray) {
  int count = 0;
  int room = kFirstRuns;
  int shift = -1;
  for (PathCursor cursor; cursor.step < ray.path.end && ray.samples < kMaxRaySamples;) {
    if (!marcher.approach(ray.path, cursor)) continue;
    if (cursor.step - ray.samples != shift && count++ == room) {
      room *= 4;
      const int place = spare + atomicAdd(&batch.counters->moved_runs, room);
      if (place + room > batch.run_capacity) return false;
      for (int i = 0; i < count - 1; ++i) batch.runs[place + i] = batch.runs[ray.first_run + i];
      ray.first_run = place;
    }
    shift = cursor.step - ray.samples;
    cursor.step = cursor.occupied_end;
    ray.samples = lesser(cursor.step - shift, kMaxRaySamples);
    batch.runs[ray.first_run + count - 1] = {static_cast<std::uint16_t>(ray.samples),
                                             static_cast<std::uint16_t>(shift)};
  }
  return true;
}

/// Marching waits on one memory read after another, but needs no weights. So it runs beside the
/// previous step's backward pass, where its time is hidden.
__global__ void __launch_bounds__(kThreads)
    march_kernel(BatchPlan plan, TrainingSet set, Marcher marcher, Batch batch) {
  const int ray_count = plan.ray_count(batch.last->totals);
  const int index = thread_index();
  const std::uint32_t earlier_rays = batch.last->totals.all_rays();
  if (index == 0) {
    batch.counters->totals.rays = ray_count;
    batch.counters->totals.earlier_rays = earlier_rays;
  }

  MarchedRay marched{.path = {}, .ray = index, .samples = 0, .first_run = index * kFirstRuns};
  if (index < ray_count) {
    const TrainingRay ray = plan.draw_ray(set, marcher, index, earlier_rays);
    batch.rays[index] = ray;
    batch.ray_totals[index] = {};
    marched.path = ray.path;
    if (!list_runs(marcher, batch, ray_count * kFirstRuns, marched)) {
      batch.ray_totals[index].transmittance = kDroppedRay;
      marched.samples = 0;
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
