// The forward pass of training. A group of lanes takes a ray's next few samples through the network
// and composites them; once the ray is opaque, it claims another. So few hidden samples are
// evaluated, and as the features are kept, the grid is read only once in a step.
#include "backend/cuda/batch.cuh"

namespace hashlight::cuda {
namespace {

/// Composites each lane's sample behind those of the earlier lanes of its group.
__device__ Segment scan_group(Segment own, int kGroup) {
  for (int reach = 1; reach < kGroup; reach *= 2) {
    const Segment front = from_lane(own, lane_index() - reach);
    if ((lane_index() & (kGroup - 1)) >= reach) own = front.then(own);
  }
  return own;
}

template <typename Shape>
__global__ void __launch_bounds__(kFieldThreads, kFieldBlocks<Shape>)
    trace_kernel(const __grid_constant__ NetworkView network, BatchPlan plan, Marcher marcher,
                 Batch batch, int kGroup) {
  const Field<Shape> field(network);
  const int member = lane_index() & (kGroup - 1);
  const int leader = lane_index() - member;
  const int marched_count = batch.counters->marched;
  const int steps_per_ray = batch.steps_per_ray(batch.counters->totals.rays);
  const float cutoff = plan.training.min_transmittance;

  MarchedRay ray{};
  Segment front;
  int done = 0;  // Of the ray's samples.
  bool more_rays = true;
  while (true) {
    const bool wants_ray = done >= ray.samples && more_rays;
    const int claim =
        from_lane(warp_append(&batch.counters->claimed, wants_ray && member == 0), leader);
    if (wants_ray && (more_rays = claim < marched_count)) {
      ray = batch.marched[claim];
      front = {};
      done = 0;
      field.set_direction(ray.path.ray.direction);
    }
    const bool busy = done < ray.samples;
    if (!__any_sync(kAllLanes, busy)) return;

    const bool has_sample = done + member < ray.samples;
    const int step = has_sample ? batch.steps[ray.ray * steps_per_ray + done + member] : 0;
    const int place = warp_append(&batch.counters->totals.evaluated, busy);
    const PathSample at = marcher.sample(ray.path, step);
    auto features = field.encode(has_sample ? at.point : Vec3{});
    const bool fits = busy && place < batch.row_capacity;
    features.to([&](int row, int quarter, Half4 values) {
      const int row_place = from_lane(fits && has_sample ? place : -1, row);
      if (row_place >= 0) batch.features[row_place * 4 * Shape::kFeatureTiles + quarter] = values;
    });

    ShadedSample shaded = ShadedSample::from(field.evaluate(features), at.length, network.hdr);
    if (!has_sample) shaded = {};
    const Segment own = Segment::of(shaded, plan.interval(step));
    const Segment through = front.then(scan_group(own, kGroup));
    const float previous = from_lane(through.transmittance, lane_index() - 1);
    const float before = member == 0 ? front.transmittance : previous;
    const bool visible = has_sample && before >= cutoff;
    if (fits) {
      batch.traced[place] = {{shaded, through, visible ? before * own.opacity() : -1},
                             static_cast<std::uint32_t>(ray.ray),
                             static_cast<std::uint32_t>(step)};
    }

    const int visible_count =
        __popc(__ballot_sync(kAllLanes, visible) >> leader & (kAllLanes >> (kWarp - kGroup)));
    front = from_lane(through, leader + greater(visible_count - 1, 0));
    if (!fits) front.transmittance = kDroppedRay;
    done = front.transmittance >= cutoff ? done + kGroup : ray.samples;
    if (busy && member == 0 && done >= ray.samples) batch.ray_totals[ray.ray] = front;
  }
}

}  // namespace

void trace_rays(Queue& queue, const BatchPlan& plan, Weights& weights, const Marcher& marcher,
                const Batch& batch) {
  [[maybe_unused]] const int group = getenv("HL_GROUP") ? atoi(getenv("HL_GROUP")) : 8;
  with_shape(weights.layout(), [&]<typename Shape>(Shape) {
    queue.launch("trace", trace_kernel<Shape>, filling_gpu(trace_kernel<Shape>, kFieldThreads),
                 weights.view(WeightSet::kLatest), plan, marcher, batch, group);
  });
}

}  // namespace hashlight::cuda
