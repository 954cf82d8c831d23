#include <bit>
#include <climits>

#include "device/cuda/warp.cuh"
#include "hashlight/error.h"
#include "splats/cuda/binning.cuh"

namespace hashlight::splats::gpu {
namespace {

using namespace hashlight::cuda;

__global__ void project_splats(const __grid_constant__ SplatView view, SplatArrays splats,
                               int count, Footprint* footprints, int* tile_counts, unsigned* depths,
                               int* numbers, unsigned long long* total) {
  int tiles = 0;
  if (const int i = thread_index(); i < count) {
    Footprint footprint;
    tiles = project_splat(
        view, splats.shapes.load(i), [&] { return splats.colors.load(i); }, footprint);
    if (tiles > 0) footprints[i] = footprint;
    tile_counts[i] = tiles;
    depths[i] = tiles > 0 ? depth_key(view, footprint) : kHiddenKey;
    numbers[i] = i;
  }
  block_add<unsigned long long>(total, tiles);
}

__global__ void gather_counts(const unsigned* depths, const int* order, const int* tile_counts,
                              int count, unsigned* counts) {
  const int i = thread_index();
  if (i < count) counts[i] = depths[i] == kHiddenKey ? 0 : tile_counts[order[i]];
}

/// The places of one splat's pairs. Rounding may differ from the kernel that counted them, so the
/// run is cut short, or filled with a tile past the last.
struct PairRun {
  int splat = 0;
  Interval places;

  /// Writes the pairs for consecutive `tiles` from the place `first` on.
  __device__ void write(int first, Interval tiles, unsigned* keys, int* splats) const {
    for (int i = 0; i < lesser(tiles.size(), places.end - first); ++i) {
      keys[first + i] = tiles.begin + i;
      splats[first + i] = splat;
    }
  }
  __device__ void fill(int first, TileGrid grid, unsigned* keys, int* splats) const {
    for (; first < places.end; ++first)
      write(first, {grid.count(), grid.count() + 1}, keys, splats);
  }
};

__device__ void list_alone(PairRun run, const Footprint& footprint, TileGrid grid, unsigned* keys,
                           int* splats) {
  const Coverage coverage(footprint, grid);
  const Interval rows = coverage.tile_rows();
  int next = run.places.begin;
  for (int row = rows.begin; row < rows.end; ++row) {
    const Interval tiles = coverage.tiles_in(row);
    run.write(next, tiles, keys, splats);
    next += tiles.size();
  }
  run.fill(next, grid, keys, splats);
}

/// Each lane takes a row of tiles.
__device__ void list_as_warp(PairRun run, const Footprint& footprint, TileGrid grid, unsigned* keys,
                             int* splats) {
  const Coverage coverage(footprint, grid);
  const Interval rows = coverage.tile_rows();
  int next = run.places.begin;
  for (int first = rows.begin; first < rows.end; first += kWarp) {
    const int row = first + lane_index();
    const Interval tiles = row < rows.end ? coverage.tiles_in(row) : Interval{};
    int end = tiles.size();
    for (int reach = 1; reach < kWarp; reach *= 2) {
      const int before = __shfl_up_sync(kAllLanes, end, reach);
      if (lane_index() >= reach) end += before;
    }
    run.write(next + end - tiles.size(), tiles, keys, splats);
    next += from_lane(end, kWarp - 1);
  }
  if (lane_index() == 0) run.fill(next, grid, keys, splats);
}

/// A thread lists a small splat alone, and its whole warp helps with a large one.
__global__ void list_pairs(TileGrid grid, const Footprint* footprints, const int* order,
                           const unsigned* ends, int count, unsigned* keys, int* splats) {
  constexpr int kLarge = 40;
  const int i = thread_index();
  PairRun run;
  if (i < count) {
    run = {order[i], {i == 0 ? 0 : static_cast<int>(ends[i - 1]), static_cast<int>(ends[i])}};
  }
  const int size = run.places.size();
  if (size > 0 && size < kLarge) list_alone(run, footprints[run.splat], grid, keys, splats);
  for (unsigned large = __ballot_sync(kAllLanes, size >= kLarge); large != 0; large &= large - 1) {
    const PairRun shared = from_lane(run, __ffs(static_cast<int>(large)) - 1);
    list_as_warp(shared, footprints[shared.splat], grid, keys, splats);
  }
}

__global__ void find_ranges(const unsigned* tiles, int count, Interval* ranges) {
  const int i = thread_index();
  if (i >= count) return;
  const unsigned tile = tiles[i];
  if (i == 0 || tiles[i - 1] != tile) ranges[tile].begin = i;
  if (i == count - 1 || tiles[i + 1] != tile) ranges[tile].end = i + 1;
}

}  // namespace

void Binning::reserve(int splats) {
  footprints_.reserve(splats);
  tile_counts_.reserve(splats);
  ends_.reserve(splats);
  depths_.reserve(splats);
  by_depth_.reserve(splats);
}

void Binning::sort(const char* stage, const KeyedSplats& from, KeyedSplats& to, int count,
                   int bits) {
  timer_.run(stage, [&] {
    sorter_.sort(from, to, count, bits);
    if (timer_.is_on()) queue_.finish();
  });
}

std::int64_t Binning::bin(const SplatView& view, const SplatArrays& splats, int count) {
  grid_ = TileGrid::of(view);
  ranges_.reserve(grid_.count() + 1);
  queue_.clear(ranges_.data(), grid_.count() + 1);
  if (count == 0) return 0;

  reserve(count);
  queue_.launch("project", project_splats, threads_for(count, 128), view, splats, count,
                footprints_.data(), tile_counts_.data(), depths_.keys.data(), depths_.splats.data(),
                total_.start(queue_));
  total_.send(queue_);
  sort("sort by depth", depths_, by_depth_, count, kDepthBits);
  queue_.launch("count pairs", gather_counts, threads_for(count), by_depth_.keys.data(),
                by_depth_.splats.data(), tile_counts_.data(), count, ends_.data());
  sorter_.accumulate(ends_.data(), count);
  const auto total = static_cast<std::int64_t>(total_.receive());
  if (total == 0) return 0;
  if (total > INT_MAX / 2) {
    throw Error("the splats overlap too much to draw at this size; render a smaller picture");
  }

  const auto pairs = static_cast<int>(total);
  if (static_cast<std::size_t>(pairs) > lesser(pairs_.splats.size(), by_tile_.splats.size())) {
    pairs_.reserve(pairs + pairs / 2);
    by_tile_.reserve(pairs + pairs / 2);
  }
  queue_.launch("list pairs", list_pairs, threads_for(count, 128), grid_, footprints_.data(),
                by_depth_.splats.data(), ends_.data(), count, pairs_.keys.data(),
                pairs_.splats.data());
  sort("sort by tile", pairs_, by_tile_, pairs,
       static_cast<int>(std::bit_width(static_cast<unsigned>(grid_.count()))));
  queue_.launch("find ranges", find_ranges, threads_for(pairs), by_tile_.keys.data(), pairs,
                ranges_.data());
  return total;
}

}  // namespace hashlight::splats::gpu
