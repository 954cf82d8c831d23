// Which pixels and tiles a footprint reaches. The bounds are those of its ellipse, row by row
// (Hanson et al., "Speedy-Splat", 2025).
#pragma once

#include "splats/model/projection.h"

namespace hashlight::splats {

inline constexpr int kTileWidth = 8, kTileHeight = 8;

/// The whole numbers from `begin` up to `end`.
struct Interval {
  int begin = 0, end = 0;

  /// The pixels of a row or column of `count` whose centres are from `low` to `high`.
  HL_HOST_DEVICE static Interval of_pixels(float low, float high, int count) {
    const auto limit = static_cast<float>(count);
    return {static_cast<int>(std::ceil(clamp(low - 0.5F, 0.0F, limit))),
            static_cast<int>(clamp(high + 0.5F, 0.0F, limit))};
  }

  HL_HOST_DEVICE int size() const { return greater(end - begin, 0); }
  HL_HOST_DEVICE Interval within(Interval other) const {
    return {greater(begin, other.begin), lesser(end, other.end)};
  }
  /// The tiles of `side` pixels that these pixels touch.
  HL_HOST_DEVICE Interval in_tiles(int side) const {
    return end > begin ? Interval{begin / side, divide_up(end, side)} : Interval{};
  }
};

struct TileGrid {
  int width = 0, height = 0;  ///< In pixels.

  HL_HOST_DEVICE static TileGrid of(const SplatView& view) {
    return {view.intrinsics.width, view.intrinsics.height};
  }
  HL_HOST_DEVICE int columns() const { return divide_up(width, kTileWidth); }
  HL_HOST_DEVICE int count() const { return columns() * divide_up(height, kTileHeight); }
  HL_HOST_DEVICE int left(int tile) const { return tile % columns() * kTileWidth; }
  HL_HOST_DEVICE int top(int tile) const { return tile / columns() * kTileHeight; }
  HL_HOST_DEVICE Vec2 middle(int tile) const {
    return {left(tile) + 0.5F * kTileWidth, top(tile) + 0.5F * kTileHeight};
  }
};

/// From a tile's middle to the centre of its pixel (x, y).
HL_HOST_DEVICE Vec2 from_middle(int x, int y) {
  return {x - 0.5F * (kTileWidth - 1), y - 0.5F * (kTileHeight - 1)};
}

/// The part of a picture in which a footprint's alpha is at least `kMinAlpha`.
class Coverage {
 public:
  HL_HOST_DEVICE Coverage(const Footprint& footprint, TileGrid grid) : f_(footprint), grid_(grid) {
    const float half_height = std::sqrt(f_.cutoff / f_.yy);
    const float variance_x = 1 / f_.xx + square(f_.shear) / f_.yy;
    const float half_width = std::sqrt(f_.cutoff * variance_x);
    rightmost_y_ = -f_.shear / f_.yy * half_width / variance_x;
    if (f_.center.x + half_width > 0 && f_.center.x - half_width < static_cast<float>(grid.width)) {
      rows_ =
          Interval::of_pixels(f_.center.y - half_height, f_.center.y + half_height, grid.height);
    }
  }

  HL_HOST_DEVICE Interval rows() const { return rows_; }
  /// The columns that it reaches in any of `band`, which is a part of `rows`.
  HL_HOST_DEVICE Interval columns(Interval band) const {
    const float top = static_cast<float>(band.begin) + 0.5F - f_.center.y;
    const float bottom = static_cast<float>(band.end) - 0.5F - f_.center.y;
    return Interval::of_pixels(edge(clamp(-rightmost_y_, top, bottom), -1),
                               edge(clamp(rightmost_y_, top, bottom), 1), grid_.width);
  }

  HL_HOST_DEVICE Interval tile_rows() const { return rows_.in_tiles(kTileHeight); }
  /// The numbers of the tiles that it reaches in one of `tile_rows`.
  HL_HOST_DEVICE Interval tiles_in(int tile_row) const {
    const Interval band = rows_.within({tile_row * kTileHeight, (tile_row + 1) * kTileHeight});
    const Interval across = columns(band).in_tiles(kTileWidth);
    const int first = tile_row * grid_.columns();
    return {first + across.begin, first + across.end};
  }
  HL_HOST_DEVICE int tile_count() const {
    const Interval down = tile_rows();
    int count = 0;
    for (int row = down.begin; row < down.end; ++row) count += tiles_in(row).size();
    return count;
  }

 private:
  HL_HOST_DEVICE float edge(float y, float side) const {
    const float room = greater(f_.cutoff - f_.yy * y * y, 0.0F);
    return f_.center.x - f_.shear * y + side * std::sqrt(room / f_.xx);
  }

  Footprint f_;
  TileGrid grid_;
  Interval rows_;
  float rightmost_y_ = 0;  ///< From the centre.
};

/// Projects a splat, and returns the number of tiles that it reaches. With none, the footprint
/// means nothing, and `colors()` is not called.
template <typename Colors>
HL_HOST_DEVICE int project_splat(const SplatView& view, const SplatShape& shape,
                                 const Colors& colors, Footprint& out) {
  if (!project_shape(view, shape, out)) return 0;
  const int tiles = Coverage(out, TileGrid::of(view)).tile_count();
  if (tiles > 0) out.color = color_along(colors(), direction_to(view, shape), view.degree);
  return tiles;
}

}  // namespace hashlight::splats
