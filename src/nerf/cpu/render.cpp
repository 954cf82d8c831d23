#include "nerf/cpu/render.h"

#include <atomic>

#include "nerf/cpu/tracer.h"

namespace hashlight::cpu {
namespace {

/// Pixels are traced by square tiles, whose rays read much the same table entries.
constexpr int kTileSide = 24;

/// One pass over one tile.
struct TileRays {
  const FramePlan& plan;
  const Marcher& marcher;
  const float* model_extra;
  Picture& frame;
  int left, top;
  int pass;
  int width = lesser(kTileSide, frame.width - left);
  int height = lesser(kTileSide, frame.height - top);

  int x(int ray) const { return left + ray % width; }
  int y(int ray) const { return top + ray / width; }

  int count() const { return width * height; }
  RayPath path(int ray) const { return plan.path(marcher, x(ray), y(ray), pass); }
  const float* extra(int /*ray*/) const { return model_extra; }
  static Interval interval(int /*step*/) { return {}; }
  void add_sample(int ray, int /*step*/, const PathSample& at, const CompositedSample& sample) {
    if (!plan.measures) return;
    const float after = sample.through.transmittance;
    add(ray, plan.measure(at, sample.shaded.thickness, after + sample.weight, after).packed());
  }
  void finish(int ray, const Segment& total) { add(ray, plan.pixel(total)); }
  void add(int ray, const Rgba& value) {
    const float share = 1.0F / static_cast<float>(plan.options.samples_per_pixel);
    Rgba& pixel = frame.pixels[std::size_t{1} * y(ray) * frame.width + x(ray)];
    pixel = {pixel.rgb + value.rgb * share, pixel.alpha + value.alpha * share};
  }
};

}  // namespace

std::int64_t render_frame(const Team& team, const FramePlan& plan, const Marcher& marcher,
                          Network& network, Picture& frame) {
  frame.width = plan.camera.intrinsics.width;
  frame.height = plan.camera.intrinsics.height;
  frame.pixels.assign(std::size_t{1} * frame.width * frame.height, {});

  const TraceSettings settings{marcher, WeightSet::kAveraged, plan.options.min_transmittance,
                               kMaxRaySteps};
  const int across = divide_up(frame.width, kTileSide);
  const int tiles = across * divide_up(frame.height, kTileSide);
  std::atomic<std::int64_t> samples = 0;
  team.share(tiles, 1, [&](IndexRange range, int worker) {
    const auto tile = static_cast<int>(range.begin);
    const int left = tile % across * kTileSide;
    const int top = tile / across * kTileSide;
    for (int pass = 0; pass < plan.options.samples_per_pixel; ++pass) {
      TileRays rays{plan, marcher, network.extra(), frame, left, top, pass};
      samples += Tracer(network, worker, settings, rays).run();
    }
  });
  return samples;
}

}  // namespace hashlight::cpu
