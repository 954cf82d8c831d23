#pragma once

#include <span>
#include <vector>

#include "splats/model/loss.h"
#include "splats/model/tiles.h"

namespace hashlight::splats {

/// The rasteriser on the CPU. Threads share a picture by tiles, and their number does not change
/// the result.
class CpuRaster {
 public:
  void project(const SplatView& view, std::span<const Splat> splats);
  /// Lists each tile's footprints from front to back, and returns the length of all lists.
  std::int64_t sort();
  void blend(Picture& picture) const;
  DepthMap depths() const;
  /// Adds to the gradient of each footprint. `d_shown` is the loss's gradient for each pixel.
  void backward(const Target& target, const Picture& picture, std::span<const Vec3> d_shown,
                std::span<FootprintGradient> gradients);

  const SplatView& view() const { return view_; }
  const Footprint& footprint(std::size_t splat) const { return footprints_[splat]; }

 private:
  template <typename Pixel, typename Visit>
  void walk(int tile, Pixel* pixels, const Visit& visit) const;
  template <typename Pixel, typename Value>
  void composite(std::vector<Value>& values) const;

  SplatView view_;
  TileGrid grid_;
  std::vector<Footprint> footprints_;
  std::vector<std::uint64_t> order_;  ///< The depth and the number of each splat that shows.
  std::vector<std::size_t> starts_;   ///< Of each tile's list in `pairs_`, and the end of all.
  std::vector<int> pairs_;
  std::vector<FootprintGradient> pair_gradients_;
};

}  // namespace hashlight::splats
