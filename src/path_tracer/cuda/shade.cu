#include "path_tracer/cuda/wave.cuh"

namespace hashlight::tracing {
namespace {

constexpr int kShadeThreads = 128;
constexpr int kShadeBlocks = 6;  ///< At a time on a multiprocessor, which leaves 80 registers.

/// A warp's places in the queue of arriving paths. A hit takes far longer to shade than a ray that
/// escapes, so hits wait until there is one for each thread.
class Places {
 public:
  /// `waiting` is the warp's own.
  __device__ Places(const Wave& wave, std::uint32_t (&waiting)[64])
      : wave_(wave),
        count_(wave.bounce == 0 ? wave.paths : wave.sizes[wave.bounce - 1].paths),
        first_((blockIdx.x * kShadeThreads + threadIdx.x) / 32 * 32),
        waiting_(waiting) {}

  __device__ bool are_left() const { return first_ < count_ || hits_ > 0; }

  /// All threads of a warp must call it. Some may get `kNoPlace`.
  __device__ std::uint32_t next() {
    const std::uint32_t lane = threadIdx.x % 32;
    __syncwarp();
    if (hits_ >= 32 || first_ >= count_) {
      const std::uint32_t taken = lesser(hits_, 32U);
      hits_ -= taken;
      return lane < taken ? waiting_[hits_ + lane] : kNoPlace;
    }
    const std::uint32_t place = first_ + lane;
    first_ += gridDim.x * kShadeThreads;
    const bool waits = place < count_ && wave_.bounce > 0 && wave_.hits[place].exists();
    const unsigned lanes = __ballot_sync(kWholeWarp, waits);
    if (waits) waiting_[hits_ + rank_in(lanes)] = place;
    hits_ += __popc(lanes);
    return place < count_ && !waits ? place : kNoPlace;
  }

 private:
  const Wave& wave_;
  std::uint32_t count_, first_;
  std::uint32_t* waiting_;
  std::uint32_t hits_ = 0;
};

/// A shadow ray that is left to the tracing kernel, so its light does not count yet.
struct Deferred {
  bool exists = false;
  ShadowRay ray;

  __device__ bool take(const ShadowRay& shadow) {
    exists = true;
    ray = shadow;
    return false;
  }
};

__device__ bool scatter(const Forward& job, const Wave& /*wave*/, std::uint32_t /*number*/,
                        Path& path, const Hit& hit, Deferred& shadow) {
  NoObserver nobody;
  return path.scatter(job.plan, hit, nobody,
                      [&](const ShadowRay& ray) { return shadow.take(ray); });
}

/// A path's first time and its replay run the very same instructions, so they round alike.
__device__ bool scatter(const Backward& job, const Wave& wave, std::uint32_t number, Path& path,
                        const Hit& hit, Deferred& shadow) {
  const bool replays = wave.totals != nullptr;
  const Vec3 gradient = replays ? job.gradient_of(job.plan.pixel_of(wave.item_of(number))) : Vec3{};
  Replay replay(job.plan.scene, job.sums, number, gradient);
  replay.active = replays;
  if (replays) replay.total = read_once(wave.totals[number]).rgb;
  const bool was_lit = replays && (wave.lit[number] >> wave.bounce & 1) != 0;
  return path.scatter(job.plan, hit, replay,
                      [&](const ShadowRay& ray) { return replays ? was_lit : shadow.take(ray); });
}

/// All threads of a warp must call it. One atomic addition makes room for them in both queues.
__device__ void enqueue(const Wave& wave, std::uint32_t number, const Path& path, bool goes_on,
                        const Deferred& shadow) {
  const unsigned paths = __ballot_sync(kWholeWarp, goes_on);
  const unsigned shadows = __ballot_sync(kWholeWarp, shadow.exists);
  if ((paths | shadows) == 0) return;
  unsigned long long ends = 0;
  if (threadIdx.x % 32 == 0) {
    ends = atomicAdd(reinterpret_cast<unsigned long long*>(&wave.sizes[wave.bounce]),
                     static_cast<unsigned long long>(__popc(shadows)) << 32 | __popc(paths));
  }
  ends = __shfl_sync(kWholeWarp, ends, 0);
  if (goes_on) {
    const std::uint32_t place = static_cast<std::uint32_t>(ends) + rank_in(paths);
    write_once(wave.leaving.segments[place], path.segment());
    write_once(wave.leaving.paths[place], {path.state, number});
  }
  if (shadow.exists) {
    const std::uint32_t place = static_cast<std::uint32_t>(ends >> 32) + rank_in(shadows);
    write_once(wave.shadow_segments[place], shadow.ray.segment);
    write_once(wave.shadow_lights[place], {shadow.ray.radiance, number});
  }
}

template <typename Pass>
__global__ void __launch_bounds__(kShadeThreads, kShadeBlocks)
    shade_paths(const __grid_constant__ Pass job, const __grid_constant__ Wave wave) {
  __shared__ std::uint32_t waiting[kShadeThreads / 32][64];
  std::uint32_t camera_rays = 0;
  for (Places places(wave, waiting[threadIdx.x / 32]); places.are_left();) {
    const std::uint32_t place = places.next();
    std::uint32_t number = place;
    Path path;
    Hit hit;
    if (place != kNoPlace && wave.bounce == 0) {
      // Camera rays run side by side, so they gain nothing from a queue.
      const Pixel pixel = job.pixel_of(wave.item_of(number));
      if (pixel.index >= 0) {
        path = Path(job.plan.start(pixel, job.plan.first_sample + number % wave.samples));
      }
      if (path.ray.exists()) {
        hit = job.plan.scene.trace(path.segment());
        ++camera_rays;
      }
    } else if (place != kNoPlace) {
      const QueuedPath queued = read_once(wave.arriving.paths[place]);
      path.ray = read_once(wave.arriving.segments[place]).ray;
      hit = read_once(wave.hits[place]);
      number = queued.path;
      path.state = queued.state;
      path.radiance = read_once(wave.results[number]).rgb;
    }
    __syncwarp();
    Deferred shadow;
    const bool goes_on = path.ray.exists() && scatter(job, wave, number, path, hit, shadow);
    if (place != kNoPlace) write_once(wave.results[number], {path.radiance, path.alpha});
    enqueue(wave, number, path, goes_on, shadow);
  }
  count_rays(camera_rays, wave.rays);
}

template <typename Pass>
void launch_shading(cuda::Queue& queue, const Pass& job, const Wave& wave) {
  queue.launch("shading paths", shade_paths<Pass>,
               cuda::filling_gpu(shade_paths<Pass>, kShadeThreads), job, wave);
}

}  // namespace

void shade(cuda::Queue& queue, const Forward& job, const Wave& wave) {
  launch_shading(queue, job, wave);
}
void shade(cuda::Queue& queue, const Backward& job, const Wave& wave) {
  launch_shading(queue, job, wave);
}

}  // namespace hashlight::tracing
