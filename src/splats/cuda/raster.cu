// A warp owns a tile, and each lane a pixel in each of its blocks of 8×4. A block that a
// splat misses costs a comparison, and a footprint's gradient is summed over the whole
// tile before it takes one atomic instruction.
#include "device/cuda/warp.cuh"
#include "splats/cuda/raster.cuh"

namespace hashlight::splats::gpu {
namespace {

using namespace hashlight::cuda;

constexpr int kBlockWidth = 8, kBlockHeight = kWarp / kBlockWidth;
constexpr int kBlocksAcross = kTileWidth / kBlockWidth;
constexpr int kLanePixels = kTileWidth * kTileHeight / kWarp;

/// The pixels of this lane.
class LanePixels {
 public:
  __device__ explicit LanePixels(TileGrid grid)
      : grid_(grid),
        x_(grid.left(blockIdx.x) + lane_index() % kBlockWidth),
        y_(grid.top(blockIdx.x) + lane_index() / kBlockWidth) {}

  __device__ bool exists(int k) const { return x(k) < grid_.width && y(k) < grid_.height; }
  __device__ int index(int k) const { return y(k) * grid_.width + x(k); }
  __device__ Vec2 center(int k) const { return {x(k) + 0.5F, y(k) + 0.5F}; }

 private:
  __device__ int x(int k) const { return x_ + k % kBlocksAcross * kBlockWidth; }
  __device__ int y(int k) const { return y_ + k / kBlocksAcross * kBlockHeight; }

  TileGrid grid_;
  int x_, y_;
};

/// Calls `visit(footprint, splat)` on all lanes for the tile's footprints, until no pixel is open.
/// Each lane fetches a footprint of the next batch while the warp works through this one.
template <typename Pixel, typename Visit>
__device__ void walk(const TileLists& lists, const Pixel (&pixels)[kLanePixels],
                     const Visit& visit) {
  __shared__ uint4 storage[kWarp * sizeof(Footprint) / sizeof(uint4)];
  __shared__ int splats[kWarp];
  auto* const batch = reinterpret_cast<Footprint*>(storage);
  const Interval range = lists.ranges[blockIdx.x];
  int splat = 0;
  Footprint fetched;
  const auto fetch = [&](int first) {
    if (first + lane_index() >= range.end) return;
    splat = lists.splats[first + lane_index()];
    fetched = lists.footprints[splat];
  };
  fetch(range.begin);
  for (int first = range.begin; first < range.end; first += kWarp) {
    bool open = false;
#pragma unroll
    for (const Pixel& pixel : pixels) open |= pixel.light.open;
    if (!__any_sync(kAllLanes, open)) return;
    __syncwarp();
    batch[lane_index()] = fetched;
    splats[lane_index()] = splat;
    __syncwarp();
    fetch(first + kWarp);
    const int size = lesser(kWarp, range.end - first);
    for (int i = 0; i < size; ++i) visit(Footprint(batch[i]), splats[i]);
  }
}

__global__ void __launch_bounds__(kWarp)
    blend_tiles(TileLists lists, float min_transmittance, Rgba* picture, float* depths) {
  const LanePixels own(lists.grid);
  PixelBlend pixels[kLanePixels];
#pragma unroll
  for (int k = 0; k < kLanePixels; ++k) pixels[k].light.open = own.exists(k);
  walk(lists, pixels, [&](const Footprint& footprint, int /*splat*/) {
#pragma unroll
    for (int k = 0; k < kLanePixels; ++k)
      pixels[k].add(footprint, own.center(k), min_transmittance);
  });
#pragma unroll
  for (int k = 0; k < kLanePixels; ++k) {
    if (!own.exists(k)) continue;
    picture[own.index(k)] = pixels[k].rgba();
    depths[own.index(k)] = pixels[k].depth;
  }
}

/// Lanes that differ in `bit` each take one half of the first 2·`Half` values, and add the other
/// lane's to it. The sums replace the first half.
template <int Half>
__device__ void fold(float* values, int bit) {
  const bool upper = (lane_index() & bit) != 0;
#pragma unroll
  for (int i = 0; i < Half; ++i) {
    const float kept = upper ? values[Half + i] : values[i];
    const float given = upper ? values[i] : values[Half + i];
    values[i] = kept + __shfl_xor_sync(kAllLanes, given, bit);
  }
}

/// Adds all lanes' gradients to `total`. Folding takes 13 shuffles where separate sums would take
/// 60, and leaves each of the twelve sums in a lane of its own.
__device__ void add_over_warp(const FootprintGradient& gradient, FootprintGradient* total) {
  struct Values {
    float at[12];
  };
  auto values = bit_cast<Values>(gradient);
  fold<6>(values.at, 16);
  fold<3>(values.at, 8);
  values.at[3] = 0;
  fold<2>(values.at, 4);
  fold<1>(values.at, 2);
  const float sum = values.at[0] + __shfl_xor_sync(kAllLanes, values.at[0], 1);
  const int triple = lane_index() / 8, member = lane_index() % 8 / 2;
  if (lane_index() % 2 == 0 && member < 3) {
    atomicAdd(reinterpret_cast<float*>(total) + 3 * triple + member, sum);
  }
}

__global__ void __launch_bounds__(kWarp)
    blend_tiles_backward(TileLists lists, Target target, const Rgba* picture, const float* d_shown,
                         FootprintGradient* gradients) {
  const LanePixels own(lists.grid);
  const int plane = lists.grid.width * lists.grid.height;
  PixelBackward pixels[kLanePixels];
#pragma unroll
  for (int k = 0; k < kLanePixels; ++k) {
    pixels[k].light.open = false;
    if (!own.exists(k)) continue;
    const int i = own.index(k);
    pixels[k] =
        target.backward(picture[i], {d_shown[i], d_shown[plane + i], d_shown[2 * plane + i]});
  }
  walk(lists, pixels, [&](const Footprint& footprint, int splat) {
    FootprintGradient sum;
#pragma unroll
    for (int k = 0; k < kLanePixels; ++k) pixels[k].add(footprint, own.center(k), sum);
    if (__any_sync(kAllLanes, sum.weight > 0)) add_over_warp(sum, gradients + splat);
  });
}

LaunchSize warp_for_each_tile(const TileLists& lists) {
  return {static_cast<unsigned>(lists.grid.count()), kWarp};
}

}  // namespace

void blend(Queue& queue, const TileLists& lists, float min_transmittance, Rgba* picture,
           float* depths) {
  queue.launch("blend", blend_tiles, warp_for_each_tile(lists), lists, min_transmittance, picture,
               depths);
}

void blend_backward(Queue& queue, const TileLists& lists, const Target& target, const Rgba* picture,
                    const float* d_shown, FootprintGradient* gradients) {
  queue.launch("backward", blend_tiles_backward, warp_for_each_tile(lists), lists, target, picture,
               d_shown, gradients);
}

}  // namespace hashlight::splats::gpu
