// Persistent threads that replace their rays as those end, after Aila and Laine, "Understanding the
// Efficiency of Ray Traversal on GPUs", 2009. A warp votes on whether to fetch rays, and on whether
// to test triangles, so that each of those steps has many threads.
#include "path_tracer/cuda/wave.cuh"

namespace hashlight::tracing {
namespace {

constexpr int kTraceThreads = 128;
constexpr int kTraceBlocks = 8;  ///< At a time on a multiprocessor, which leaves 64 registers.
constexpr std::uint32_t kShareRays = 64;
/// With fewer rays than this under way, a warp fetches more.
constexpr int kLeastBusy = 20;

/// The run of a queue's places that a warp has taken. All of its threads hold the same.
class Share {
 public:
  __device__ Share(std::uint32_t count, std::uint32_t& taken) : count_(count), taken_(taken) {}

  __device__ bool is_last() const { return next_ >= count_; }

  /// A place for each of the `idle` threads, as far as the run lasts.
  __device__ std::uint32_t hand_out(unsigned idle) {
    if (next_ == end_) {
      if (threadIdx.x % 32 == 0) next_ = atomicAdd(&taken_, kShareRays);
      next_ = __shfl_sync(kWholeWarp, next_, 0);
      end_ = lesser(next_ + kShareRays, count_);
    }
    const std::uint32_t place = next_ + rank_in(idle);
    next_ = lesser(next_ + __popc(idle), end_);
    return place < end_ ? place : kNoPlace;
  }

 private:
  std::uint32_t count_;
  std::uint32_t& taken_;
  std::uint32_t next_ = 0, end_ = 0;
};

/// Calls `finish(place, hit)` for each of the segments that this warp gets.
template <Wanted kWanted, bool kHasAlpha, typename Finish>
__device__ void trace_queue(const SceneView& scene, const Segment* segments, Share share,
                            Traversal::Stack& stack, const Finish& finish) {
  Traversal way({}, {}, stack);
  way.end();
  std::uint32_t place = kNoPlace, seed = 0;
  while (true) {
    const unsigned idle = __ballot_sync(kWholeWarp, way.has_ended());
    if (way.has_ended() && place != kNoPlace) {
      finish(place, way.hit());
      place = kNoPlace;
    }
    if (share.is_last() && idle == kWholeWarp) return;
    if (!share.is_last()) {
      const std::uint32_t offered = share.hand_out(idle);
      if (way.has_ended() && offered != kNoPlace) {
        place = offered;
        const Segment segment = read_once(segments[place]);
        way = Traversal(segment.ray, scene.span_of(segment), stack);
        seed = segment.seed;
      }
    }
    const int least_busy = share.is_last() ? 1 : kLeastBusy;
    int busy = 0;
    do {
      if (way.is_at_node()) way.visit_node(scene.bvh, kWanted);
      const int at_nodes = __popc(__ballot_sync(kWholeWarp, way.is_at_node()));
      busy = __popc(__ballot_sync(kWholeWarp, !way.has_ended()));
      const bool enough_at_leaves = 2 * (busy - at_nodes) >= at_nodes;
      if (enough_at_leaves && !way.is_at_node() && !way.has_ended()) {
        way.visit_leaf(scene.bvh, kWanted,
                       [&](const Hit& hit) { return !kHasAlpha || scene.stops(seed, hit); });
      }
    } while (busy >= least_busy);
  }
}

/// A path has one shadow ray at a time. The changes are atomic only so that the warp need not wait.
__device__ void end_shadow_ray(const Wave& wave, std::uint32_t place, const Hit& hit) {
  if (hit.exists()) return;
  const QueuedLight light = read_once(wave.shadow_lights[place]);
  add_atomically(wave.results[light.path], light.radiance);
  if (wave.lit != nullptr) atomicOr(&wave.lit[light.path], 1U << wave.bounce);
}

template <bool kHasAlpha>
__global__ void __launch_bounds__(kTraceThreads, kTraceBlocks)
    trace_rays(const __grid_constant__ SceneView scene, const __grid_constant__ Wave wave) {
  QueueSizes& sizes = wave.sizes[wave.bounce];
  const std::uint32_t paths = sizes.paths, shadows = sizes.shadows;
  if (blockIdx.x == 0 && threadIdx.x == 0) atomicAdd(wave.rays, paths + shadows);
  Traversal::Stack stack;
  trace_queue<Wanted::kNearest, kHasAlpha>(
      scene, wave.leaving.segments, {paths, sizes.paths_taken}, stack,
      [&](std::uint32_t place, const Hit& hit) { write_once(wave.hits[place], hit); });
  trace_queue<Wanted::kAny, kHasAlpha>(
      scene, wave.shadow_segments, {shadows, sizes.shadows_taken}, stack,
      [&](std::uint32_t place, const Hit& hit) { end_shadow_ray(wave, place, hit); });
}

}  // namespace

void trace(cuda::Queue& queue, const SceneView& scene, const Wave& wave) {
  const auto kernel = scene.has_alpha ? trace_rays<true> : trace_rays<false>;
  queue.launch("tracing rays", kernel, cuda::filling_gpu(kernel, kTraceThreads), scene, wave);
}

}  // namespace hashlight::tracing
