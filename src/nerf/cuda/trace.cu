// The forward pass of training. A group of lanes takes a ray's next few samples through the network
// and composites them; once the ray is opaque, it claims another. So few hidden samples are
// evaluated, and as the features are kept, the grid is read only once in a step.
#include "nerf/cuda/batch.cuh"

namespace hashlight::cuda {
namespace {

/// Fewer lanes would make rays take too many rounds; more would evaluate too many hidden samples.
constexpr int kFirstGroupSize = 8;

/// The lanes that share a ray.
struct Group {
  int size;

  __device__ int member() const { return lane_index() & (size - 1); }
  __device__ int leader() const { return lane_index() - member(); }
  __device__ int count(bool holds) const {
    return __popc(__ballot_sync(kAllLanes, holds) >> leader() & (kAllLanes >> (kWarp - size)));
  }

  /// Composites each lane's segment behind those of the earlier members.
  __device__ Segment scan(Segment own) const {
    for (int reach = 1; reach < size; reach *= 2) {
      const Segment front = from_lane(own, lane_index() - reach);
      if (member() >= reach) own = front.then(own);
    }
    return own;
  }
};

/// A ray on its way.
struct Flight {
  MarchedRay ray{};
  Segment front;  ///< The samples that are done.
  int done = 0;

  __device__ bool busy() const { return done < ray.samples; }

  /// A lane asks for ever later samples, so it forgets the runs that it has passed.
  __device__ int step_of(int sample, const Batch& batch) {
    while (sample >= batch.runs[ray.first_run].end) ++ray.first_run;
    return sample + batch.runs[ray.first_run].shift;
  }
};

/// The kernel ends with its longest ray. So once no ray is left to claim and half of a warp's
/// groups are idle, the others double in size. Returns whether they did.
__device__ bool widen(Group& group, Flight& flight) {
  const unsigned leaders = __ballot_sync(kAllLanes, flight.busy() && group.member() == 0);
  if (leaders == 0 || __popc(leaders) * 2 * group.size > kWarp) return false;
  group.size *= 2;
  const int rank = lane_index() / group.size;
  flight = from_lane(flight, static_cast<int>(__fns(leaders, 0, rank + 1)));
  if (rank >= __popc(leaders)) flight.ray.samples = 0;
  return true;
}

/// Takes each group's next samples through the network, and stores them as rows of the batch.
template <typename Shape>
__device__ void advance(const Field<Shape>& field, bool hdr, const BatchPlan& plan,
                        const Marcher& marcher, const Batch& batch, Group group, Flight& flight) {
  const bool busy = flight.busy();
  const int sample = flight.done + group.member();
  const bool has_sample = sample < flight.ray.samples;
  const int step = has_sample ? flight.step_of(sample, batch) : 0;
  const int place = warp_append(&batch.counters->totals.evaluated, busy);

  const PathSample at = marcher.sample(flight.ray.path, step);
  auto features = field.encode(has_sample ? at.point : Vec3{});
  const bool fits = group.count(place >= batch.row_capacity) == 0 && busy;
  features.to([&](int row, int quarter, Half4 values) {
    const int row_place = from_lane(fits && has_sample ? place : -1, row);
    if (row_place >= 0) batch.features[row_place * 4 * Shape::kFeatureTiles + quarter] = values;
  });
  const auto photo_of = [&](int row) { return batch.rays[from_lane(flight.ray.ray, row)].photo; };
  ShadedSample shaded = ShadedSample::from(field.evaluate(features, photo_of), at.length, hdr);
  if (!has_sample) shaded = {};

  const Segment own = Segment::of(shaded, plan.interval(step));
  const Segment through = flight.front.then(group.scan(own));
  const float previous = from_lane(through.transmittance, lane_index() - 1);
  const float before = group.member() == 0 ? flight.front.transmittance : previous;
  const float cutoff = plan.min_transmittance;
  const bool visible = has_sample && before >= cutoff;
  if (busy && place < batch.row_capacity) {
    batch.traced[place] = {{shaded, through, visible ? before * own.opacity() : -1},
                           static_cast<std::uint32_t>(flight.ray.ray),
                           static_cast<std::uint32_t>(step)};
  }

  flight.front = from_lane(through, group.leader() + greater(group.count(visible) - 1, 0));
  if (!fits) flight.front.transmittance = kDroppedRay;
  flight.done =
      flight.front.transmittance >= cutoff ? flight.done + group.size : flight.ray.samples;
  if (busy && !flight.busy() && group.member() == 0)
    batch.ray_totals[flight.ray.ray] = flight.front;
}

template <typename Shape>
__global__ void __launch_bounds__(kFieldThreads, kFieldBlocks<Shape>)
    trace_kernel(const __grid_constant__ NetworkView network, BatchPlan plan, Marcher marcher,
                 Batch batch) {
  const Field<Shape> field(network);
  const int marched = batch.counters->marched;
  Group group{kFirstGroupSize};
  Flight flight;
  bool more_rays = true;
  while (true) {
    bool changed = false;
    if (more_rays) {
      const bool idle = !flight.busy();
      const int claim = from_lane(
          warp_append(&batch.counters->claimed, idle && group.member() == 0), group.leader());
      more_rays = !__any_sync(kAllLanes, idle && claim >= marched);
      if ((changed = idle && claim < marched)) flight = {batch.marched[claim]};
    }
    while (!more_rays && widen(group, flight)) changed = true;
    if (changed) field.set_direction(flight.ray.path.ray.direction);
    if (!__any_sync(kAllLanes, flight.busy())) return;
    advance(field, network.hdr, plan, marcher, batch, group, flight);
  }
}

}  // namespace

void trace_rays(Queue& queue, const BatchPlan& plan, const NetworkLayout& layout,
                const NetworkView& network, const Marcher& marcher, const Batch& batch) {
  with_shape(layout, [&]<typename Shape>(Shape) {
    queue.launch("trace", trace_kernel<Shape>, filling_gpu(trace_kernel<Shape>, kFieldThreads),
                 network, plan, marcher, batch);
  });
}

}  // namespace hashlight::cuda
