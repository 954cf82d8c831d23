#pragma once

#include "splats/cuda/readback.cuh"
#include "splats/cuda/sorting.cuh"
#include "splats/cuda/splat_store.cuh"
#include "splats/model/tiles.h"

namespace hashlight::splats::gpu {

/// Each tile's footprints from front to back, in device memory.
struct TileLists {
  TileGrid grid;
  const Footprint* footprints;  ///< [splat]
  const Interval* ranges;       ///< [tile], into `splats`.
  const int* splats;            ///< [pair]
};

/// Projects splats and lists them by tile. It sorts the splats by depth first, so that their many
/// more pairs with tiles need only a stable sort by the few bits of a tile's number.
class Binning {
 public:
  Binning(cuda::Queue& queue, StageTimer& timer) : queue_(queue), timer_(timer), sorter_(queue) {}

  void reserve(int splats);
  /// Returns the number of pairs. To learn that, it waits for the device, which goes on sorting.
  std::int64_t bin(const SplatView& view, const SplatArrays& splats, int count);
  TileLists lists() const {
    return {grid_, footprints_.data(), ranges_.data(), by_tile_.splats.data()};
  }
  const int* tile_counts() const { return tile_counts_.data(); }

 private:
  void sort(const char* stage, const KeyedSplats& from, KeyedSplats& to, int count, int bits);

  cuda::Queue& queue_;
  StageTimer& timer_;
  Sorter sorter_;
  TileGrid grid_;
  cuda::Buffer<Footprint> footprints_;
  cuda::Buffer<int> tile_counts_;
  Readback<unsigned long long> total_;
  cuda::Buffer<unsigned> ends_;  ///< Of each splat's pairs, in the order of depth.
  cuda::Buffer<Interval> ranges_;
  KeyedSplats depths_, by_depth_, pairs_, by_tile_;
};

}  // namespace hashlight::splats::gpu
