// A frame takes two kernels. The first carries each pixel's ray to its first occupied step, and
// lists the rays that have one, neighbours together. In the second, each lane follows a ray through
// the network a sample at a time, and lanes whose rays have ended claim new ones.
#include "nerf/cuda/render.cuh"

namespace hashlight::cuda {
namespace {

constexpr int kPatchSide = 16;  ///< A block's pixels; a warp has 8×4 of them.

/// Rays are claimed this many at a time, to stay among neighbours.
constexpr int kRefillLanes = 8;
constexpr int kJumpsPerRound = 4;

struct RayList {
  PixelRay* rays;
  Renderer::Counters* counters;
};

__global__ void __launch_bounds__(kPatchSide* kPatchSide)
    first_hit_kernel(FramePlan plan, Marcher marcher, int pass, int first_row, RayList list) {
  const Intrinsics& camera = plan.camera.intrinsics;
  const int x = blockIdx.x * kPatchSide + warp_index() % 2 * 8 + lane_index() % 8;
  const int y = blockIdx.y * kPatchSide + warp_index() / 2 * 4 + lane_index() / 8 + first_row;
  PixelRay ray{};
  if (x < camera.width && y < camera.height) {
    ray.path = plan.path(marcher, x, y, pass);
    marcher.seek(ray.path, ray.cursor);
    ray.pixel = y * camera.width + x;
  }
  const bool hit = ray.cursor.step < ray.path.end;
  const int place = block_append(&list.counters->rays, hit);
  if (hit) list.rays[place] = ray;
}

/// One lane owns a pixel at a time. Atomics only spare it the wait for the old value.
__device__ void add_to(Rgba& pixel, Rgba value, float share) {
  atomicAdd(&pixel.rgb.x, value.rgb.x * share);
  atomicAdd(&pixel.rgb.y, value.rgb.y * share);
  atomicAdd(&pixel.rgb.z, value.rgb.z * share);
  atomicAdd(&pixel.alpha, value.alpha * share);
}

template <typename Shape>
__global__ void __launch_bounds__(kFieldThreads, kFieldBlocks<Shape>)
    shade_kernel(const __grid_constant__ NetworkView network,
                 const __grid_constant__ FramePlan plan, Marcher marcher, RayList list,
                 Rgba* pixels, float* depths, unsigned long long* total_samples) {
  const Field<Shape> field(network);
  const int ray_count = list.counters->rays;
  PixelRay ray{};
  Segment front;
  bool busy = false;
  bool more_rays = true;
  unsigned samples = 0;
  const auto add = [&](Rgba value) {
    add_to(pixels[ray.pixel], value, 1.0F / plan.options.samples_per_pixel);
  };
  while (true) {
    if (more_rays && __popc(__ballot_sync(kAllLanes, !busy)) >= kRefillLanes) {
      const int claim = warp_append(&list.counters->claimed, !busy);
      more_rays = !__any_sync(kAllLanes, !busy && claim >= ray_count);
      if (!busy && (busy = claim < ray_count)) {
        ray = list.rays[claim];
        front = {};
        field.set_direction(ray.path.ray.direction);
      }
    }
    if (!__any_sync(kAllLanes, busy)) break;

    // A lane with far to go sits a round out rather than keep the others waiting.
    bool ready = false;
    for (int i = 0; i < kJumpsPerRound && busy && !ready; ++i)
      ready = marcher.approach(ray.path, ray.cursor);
    if (__any_sync(kAllLanes, ready)) {
      const PathSample at = marcher.sample(ray.path, ray.cursor.step);
      const RawSample raw =
          field.evaluate(field.encode(ready ? at.point : Vec3{}), [](int /*row*/) { return 0; });
      if (ready) {
        const auto shaded = ShadedSample::from(raw, at.length, network.hdr);
        const float before = front.transmittance;
        front = front.then(Segment::of(shaded));
        const RayMeasures measures =
            plan.measure(at, shaded.thickness, before, front.transmittance);
        if (plan.measures) add(measures.packed());
        if (depths != nullptr && measures.distance > 0) {
          const Vec3 direction = transpose(plan.camera.rotation) * ray.path.ray.direction;
          depths[ray.pixel] = measures.distance * depth_of(plan.camera.intrinsics.lens, direction);
        }
        ++ray.cursor.step;
        ++samples;
      }
    }
    if (busy &&
        (ray.cursor.step >= ray.path.end || front.transmittance < plan.options.min_transmittance)) {
      add(plan.pixel(front));
      busy = false;
    }
  }
  block_add<unsigned long long>(total_samples, samples);
}

/// The rows of a band of about so many pixels.
int band_rows_of(const Intrinsics& frame, std::int64_t pixels) {
  const int patches = greater(static_cast<int>(pixels) / frame.width / kPatchSide, 1);
  return lesser(frame.height, patches * kPatchSide);
}

}  // namespace

std::size_t Renderer::growth_for(const Intrinsics& frame) const {
  const auto growth = [&](const auto& buffer, int rows) {
    const std::size_t size = std::size_t{1} * frame.width * rows;
    return (size - lesser(size, buffer.size())) * sizeof *buffer.data();
  };
  return growth(pixels_, frame.height) + growth(depths_, frame.height) +
         growth(rays_, band_rows_of(frame, kMaxBandPixels));
}

std::int64_t Renderer::render(const FramePlan& plan, Weights& weights, const Occupancy& occupancy) {
  const int width = plan.camera.intrinsics.width;
  const int height = plan.camera.intrinsics.height;
  const int band_rows = band_rows_of(plan.camera.intrinsics, pacer_.items());
  width_ = height_ = 0;  // There is no frame if an allocation fails.
  pixels_.reserve(width * height);
  depths_.reserve(width * height);
  rays_.reserve(width * band_rows_of(plan.camera.intrinsics, kMaxBandPixels));
  width_ = width;
  height_ = height;

  const NetworkView network = weights.view(WeightSet::kAveraged);
  const Marcher marcher = occupancy.marcher(plan.stepper);
  const RayList list{rays_.data(), counters_.data()};
  const LaunchSize patches{dim3(divide_up(width, kPatchSide), divide_up(band_rows, kPatchSide)),
                           kPatchSide * kPatchSide};
  const Stopwatch stopwatch;
  queue_.clear(pixels_.data(), width * height);
  queue_.clear(depths_.data(), width * height);
  queue_.clear(samples_.data());
  for (int pass = 0; pass < plan.options.samples_per_pixel; ++pass) {
    for (int first_row = 0; first_row < height; first_row += band_rows) {
      queue_.clear(counters_.data());
      queue_.launch("frame rays", first_hit_kernel, patches, plan, marcher, pass, first_row, list);
      with_shape(weights.layout(), [&]<typename Shape>(Shape) {
        queue_.launch("frame shading", shade_kernel<Shape>,
                      filling_gpu(shade_kernel<Shape>, kFieldThreads), network, plan, marcher, list,
                      pixels_.data(), pass == 0 ? depths_.data() : nullptr, samples_.data());
      });
    }
  }
  const auto samples = static_cast<std::int64_t>(samples_.download().front());
  pacer_.record(std::int64_t{plan.options.samples_per_pixel} * width * height, stopwatch.seconds());
  return samples;
}

Picture Renderer::read() const {
  Picture picture{width_, height_, std::vector<Rgba>(width_ * height_)};
  pixels_.download(picture.pixels);
  return picture;
}

}  // namespace hashlight::cuda
