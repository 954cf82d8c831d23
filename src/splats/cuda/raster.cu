// A warp owns a tile, and each lane two pixels side by side. It takes the tile's footprints 32 at a
// time. A lane prepares one of them, and at the end turns its sums into a gradient, so the loop
// over pixels is short and has no branches.
#include "splats/cuda/raster.cuh"
#include "splats/cuda/tile_sums.cuh"

namespace hashlight::splats::gpu {
namespace {

using namespace hashlight::cuda;

static_assert(kTileWidth * kTileHeight == 2 * kWarp);
/// The loops take this many footprints at once. A batch is padded with stamps that show nothing.
constexpr int kUnrolled = 4;

/// Shared memory for items whose members have initialisers.
template <typename T>
struct LaneItems {
  uint4 words[kWarp * sizeof(T) / sizeof(uint4)];

  __device__ T& operator[](int lane) { return reinterpret_cast<T*>(words)[lane]; }
};

/// The pixels of this lane.
class LanePixels {
 public:
  __device__ explicit LanePixels(TileGrid grid)
      : grid_(grid), x_(2 * lane_index() % kTileWidth), y_(2 * lane_index() / kTileWidth) {}

  __device__ bool exists(int k) const { return column(k) < grid_.width && row() < grid_.height; }
  __device__ int index(int k) const { return row() * grid_.width + column(k); }
  __device__ Vec2 at(int k) const { return from_middle(x_ + k, y_); }
  /// A pixel outside the picture is dark from the start.
  __device__ Transmittance light(int k, Transmittance inside) const {
    return {exists(k) ? inside.value : kLeastTransmittance / 2, inside.least};
  }

 private:
  __device__ int column(int k) const { return grid_.left(blockIdx.x) + x_ + k; }
  __device__ int row() const { return grid_.top(blockIdx.x) + y_; }

  TileGrid grid_;
  int x_, y_;
};

/// Calls `visit(stamps, size, splat)` on all lanes for batches of the tile's footprints, until no
/// pixel is open. `splat` is that of the lane's own stamp. The next batch is fetched meanwhile.
template <typename Pixel, typename Visit>
__device__ void walk(const TileLists& lists, const Pixel (&pixels)[2], const Visit& visit) {
  __shared__ LaneItems<Stamp> stamps;
  const Interval range = lists.ranges[blockIdx.x];
  if (range.size() == 0) return;
  const Vec2 middle = lists.grid.middle(blockIdx.x);
  const auto splat_at = [&](int first) {
    return lists.splats[lesser(first + lane_index(), range.end - 1)];
  };
  int splat = splat_at(range.begin), next_splat = splat_at(range.begin + kWarp);
  Footprint footprint = lists.footprints[splat];
  for (int first = range.begin; first < range.end; first += kWarp) {
    if (!__any_sync(kAllLanes, pixels[0].light.is_open() || pixels[1].light.is_open())) return;
    const int size = lesser(kWarp, range.end - first);
    __syncwarp();
    stamps[lane_index()] = lane_index() < size ? Stamp::of(footprint, middle) : Stamp{};
    __syncwarp();
    const int own = splat;
    splat = next_splat;
    footprint = lists.footprints[splat];
    next_splat = splat_at(first + 2 * kWarp);
    visit(stamps, size, own);
  }
}

template <typename Pixel, typename Value>
__global__ void __launch_bounds__(kWarp)
    composite_tiles(TileLists lists, Transmittance light, Value* values) {
  const LanePixels own(lists.grid);
  Pixel pixels[2] = {{own.light(0, light)}, {own.light(1, light)}};
  walk(lists, pixels, [&](LaneItems<Stamp>& stamps, int size, int /*splat*/) {
#pragma unroll 1
    for (int first = 0; first < size; first += 2 * kUnrolled) {
#pragma unroll
      for (int i = 0; i < 2 * kUnrolled; ++i) {
        const Stamp stamp = stamps[first + i];
        pixels[0].add(stamp, own.at(0));
        pixels[1].add(stamp, own.at(1));
      }
    }
  });
#pragma unroll
  for (int k = 0; k < 2; ++k) {
    if (own.exists(k)) values[own.index(k)] = pixels[k].sum;
  }
}

/// Adds each lane's gradient to that of its `splat`. Neighbouring lanes take the numbers of one
/// gradient, so that an atomic instruction touches few cache lines.
__device__ void add_gradients(const FootprintGradient& gradient, int splat, void* shared,
                              FootprintGradient* gradients) {
  constexpr int kCount = FootprintGradient::kCount, kLanes = kWarp / 2;
  static_cast<FootprintGradient*>(shared)[lane_index()] = gradient;
  __syncwarp();
  const int number = lane_index() % kLanes;
#pragma unroll
  for (int first = 0; first < kWarp; first += 2) {
    const int owner = first + lane_index() / kLanes;
    const int to = __shfl_sync(kAllLanes, splat, owner);
    const float value = number < kCount ? static_cast<float*>(shared)[owner * kCount + number] : 0;
    if (value != 0) atomicAdd(reinterpret_cast<float*>(gradients + to) + number, value);
  }
}

__global__ void __launch_bounds__(kWarp)
    blend_tiles_backward(TileLists lists, Transmittance light, Target target, const Rgba* picture,
                         const float* d_shown, FootprintGradient* gradients) {
  __shared__ TileSummer::Shared matrix;
  __shared__ LaneItems<TileSums> sums;
  const LanePixels own(lists.grid);
  const int plane = lists.grid.width * lists.grid.height;
  const auto start = [&](int k) {
    if (!own.exists(k)) return BackwardPixel{own.light(k, light)};
    const int i = own.index(k);
    return target.backward(light, picture, i,
                           {d_shown[i], d_shown[plane + i], d_shown[2 * plane + i]});
  };
  BackwardPixel pixels[2] = {start(0), start(1)};
  const auto factors = [&](int k) {
    return TileSums::factors_of(own.at(k), pixels[k].d_color, pixels[k].error);
  };
  TileSummer summer(matrix, factors(0), factors(1));
  walk(lists, pixels, [&](LaneItems<Stamp>& stamps, int size, int splat) {
#pragma unroll 1
    for (int first = 0; first < size; first += TileSummer::kRows) {
#pragma unroll
      for (int part = 0; part < TileSummer::kRows; part += kUnrolled) {
        if (first + part >= size) break;
        Stamp some[kUnrolled];
#pragma unroll
        for (int i = 0; i < kUnrolled; ++i) some[i] = stamps[first + part + i];
#pragma unroll
        for (int i = 0; i < kUnrolled; ++i) {
          summer.set(part + i, pixels[0].add(some[i], own.at(0)),
                     pixels[1].add(some[i], own.at(1)));
        }
      }
      summer.sum(&sums[first]);
    }
    const int lane = lane_index();
    add_gradients(lane < size ? stamps[lane].gradient(sums[lane]) : FootprintGradient{}, splat,
                  &sums, gradients);
  });
}

LaunchSize warp_for_each_tile(const TileLists& lists) {
  return {static_cast<unsigned>(lists.grid.count()), kWarp};
}

}  // namespace

void blend(Queue& queue, const TileLists& lists, Transmittance light, Rgba* picture) {
  queue.launch("blend", composite_tiles<ColorPixel, Rgba>, warp_for_each_tile(lists), lists, light,
               picture);
}

void find_depths(Queue& queue, const TileLists& lists, Transmittance light, float* depths) {
  queue.launch("depths", composite_tiles<DepthPixel, float>, warp_for_each_tile(lists), lists,
               light, depths);
}

void blend_backward(Queue& queue, const TileLists& lists, Transmittance light, const Target& target,
                    const Rgba* picture, const float* d_shown, FootprintGradient* gradients) {
  queue.launch("backward", blend_tiles_backward, warp_for_each_tile(lists), lists, light, target,
               picture, d_shown, gradients);
}

}  // namespace hashlight::splats::gpu
