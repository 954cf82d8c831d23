#include "splats/cpu/raster.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "device/parallel.h"
#include "device/simd.h"

namespace hashlight::splats {
namespace {

constexpr int kTilePixels = kTileWidth * kTileHeight;

/// Calls `visit(place in the tile, place in the picture)` for a tile's pixels inside the picture.
template <typename Visit>
void each_pixel_of(const TileGrid& grid, int tile, const Visit& visit) {
  const int left = grid.left(tile), top = grid.top(tile);
  for (int y = 0; y < lesser(kTileHeight, grid.height - top); ++y) {
    for (int x = 0; x < lesser(kTileWidth, grid.width - left); ++x) {
      visit(y * kTileWidth + x, (top + y) * grid.width + left + x);
    }
  }
}

void add_gradient(FootprintGradient& sum, const FootprintGradient& part) {
  using Values = std::array<float, FootprintGradient::kCount>;
  auto values = std::bit_cast<Values>(sum);
  std::ranges::transform(values, std::bit_cast<Values>(part), values.begin(), std::plus{});
  sum = std::bit_cast<FootprintGradient>(values);
}

}  // namespace

void CpuRaster::project(const SplatView& view, std::span<const Splat> splats) {
  view_ = view;
  grid_ = TileGrid::of(view);
  footprints_.resize(splats.size());
  order_ = parallel_collect<std::uint64_t>(splats.size(), 2048, [&](std::size_t i, auto& shown) {
    const auto colors = [&]() -> const SplatColors& { return splats[i].colors; };
    if (project_splat(view, splats[i].shape, colors, footprints_[i]) == 0) return;
    shown.push_back(std::uint64_t{depth_key(view, footprints_[i])} << 32 | i);
  });
}

std::int64_t CpuRaster::sort() {
  std::ranges::sort(order_);
  std::vector<std::pair<int, Interval>> runs;
  starts_.assign(grid_.count() + 1, 0);
  for (const std::uint64_t key : order_) {
    const auto splat = static_cast<int>(key & UINT32_MAX);
    const Coverage coverage(footprints_[splat], grid_);
    const Interval rows = coverage.tile_rows();
    for (int row = rows.begin; row < rows.end; ++row) {
      const Interval tiles = runs.emplace_back(splat, coverage.tiles_in(row)).second;
      for (int tile = tiles.begin; tile < tiles.end; ++tile) ++starts_[tile + 1];
    }
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  pairs_.resize(starts_.back());
  std::vector<std::size_t> next = starts_;
  for (const auto& [splat, tiles] : runs) {
    for (int tile = tiles.begin; tile < tiles.end; ++tile) pairs_[next[tile]++] = splat;
  }
  return std::ssize(pairs_);
}

/// Calls `visit(pair, stamp, each_open)` for a tile's footprints from front to back, where
/// `each_open(add)` calls `add(place in the tile, offset)` for the open pixels that it reaches.
template <typename Pixel, typename Visit>
void CpuRaster::walk(int tile, Pixel* pixels, const Visit& visit) const {
  const int left = grid_.left(tile), top = grid_.top(tile);
  int open = lesser(kTileWidth, grid_.width - left) * lesser(kTileHeight, grid_.height - top);
  cpu::with_simd([&](auto /*lanes*/) {
    for (std::size_t pair = starts_[tile]; pair < starts_[tile + 1] && open > 0; ++pair) {
      const Footprint& f = footprints_[pairs_[pair]];
      const Coverage coverage(f, grid_);
      const Interval rows = coverage.rows().within({top, top + kTileHeight});
      const Interval columns = coverage.columns(rows).within({left, left + kTileWidth});
      visit(pair, Stamp::of(f, grid_.middle(tile)), [&](const auto& add) {
        for (int y = rows.begin - top; y < rows.end - top; ++y) {
          for (int x = columns.begin - left; x < columns.end - left; ++x) {
            const int own = y * kTileWidth + x;
            if (!pixels[own].light.is_open()) continue;
            add(own, from_middle(x, y));
            open -= pixels[own].light.is_open() ? 0 : 1;
          }
        }
      });
    }
  });
}

template <typename Pixel, typename Value>
void CpuRaster::composite(std::vector<Value>& values) const {
  values.resize(view_.pixels());
  parallel_for(grid_.count(), 4, [&](std::size_t number) {
    const auto tile = static_cast<int>(number);
    Pixel pixels[kTilePixels];
    std::ranges::fill(pixels, Pixel{Transmittance::of(view_)});
    walk(tile, pixels, [&](std::size_t /*pair*/, const Stamp& stamp, const auto& each_open) {
      each_open([&](int own, Vec2 at) { pixels[own].add(stamp, at); });
    });
    each_pixel_of(grid_, tile, [&](int own, int index) { values[index] = pixels[own].sum; });
  });
}

void CpuRaster::blend(Picture& picture) const {
  picture.width = grid_.width;
  picture.height = grid_.height;
  composite<ColorPixel>(picture.pixels);
}

DepthMap CpuRaster::depths() const {
  DepthMap map{grid_.width, grid_.height};
  composite<DepthPixel>(map.depths);
  return map;
}

void CpuRaster::backward(const Target& target, const Picture& picture,
                         std::span<const Vec3> d_shown, std::span<FootprintGradient> gradients) {
  pair_gradients_.assign(pairs_.size(), {});
  parallel_for(grid_.count(), 4, [&](std::size_t number) {
    const auto tile = static_cast<int>(number);
    BackwardPixel pixels[kTilePixels];
    each_pixel_of(grid_, tile, [&](int own, int index) {
      pixels[own] =
          target.backward(Transmittance::of(view_), picture.pixels.data(), index, d_shown[index]);
    });
    walk(tile, pixels, [&](std::size_t pair, const Stamp& stamp, const auto& each_open) {
      TileSums sums;
      each_open([&](int own, Vec2 at) {
        BackwardPixel& pixel = pixels[own];
        sums.add(TileSums::factors_of(at, pixel.d_color, pixel.error), pixel.add(stamp, at));
      });
      pair_gradients_[pair] = stamp.gradient(sums);
    });
  });
  for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
    add_gradient(gradients[pairs_[pair]], pair_gradients_[pair]);
  }
}

}  // namespace hashlight::splats
