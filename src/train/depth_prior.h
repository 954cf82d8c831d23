// What agreement between the photos says about depth before any training; see train/stereo/.
#pragma once

#include "math/scalar.h"

namespace hashlight {

/// Each photo is cut into this many tiles along each side.
inline constexpr int kTilesAlong = 32, kTilesPerPhoto = kTilesAlong * kTilesAlong;

/// A place in a photo, in tiles from its corner.
struct TilePoint {
  Vec2 at;

  HL_HOST_DEVICE static TilePoint of(Vec2 pixel, int width, int height) {
    return {{pixel.x * kTilesAlong / static_cast<float>(width),
             pixel.y * kTilesAlong / static_cast<float>(height)}};
  }
  HL_HOST_DEVICE static TilePoint center_of(int tile) {
    const int row = tile / kTilesAlong;
    return {{static_cast<float>(tile % kTilesAlong) + 0.5F, static_cast<float>(row) + 0.5F}};
  }

  HL_HOST_DEVICE int column() const { return clamp(static_cast<int>(at.x), 0, kTilesAlong - 1); }
  HL_HOST_DEVICE int row() const { return clamp(static_cast<int>(at.y), 0, kTilesAlong - 1); }
  HL_HOST_DEVICE int tile() const { return row() * kTilesAlong + column(); }
  /// (1, x, y) relative to the centre of `tile`, on which a plane's inverse depth is linear.
  HL_HOST_DEVICE Vec3 from_center_of(int tile) const {
    const Vec2 center = center_of(tile).at;
    return {1, at.x - center.x, at.y - center.y};
  }
};

/// The prior of one tile. Depths are as `SurfaceMap::depths` measures them, in the model's units.
struct DepthPrior {
  static constexpr float kSky = 1e9F;

  float free_depth = 0;  ///< Space is probably empty up to here; `kSky` if all of it is.
  Vec3 plane;            ///< The inverse depth at the tile's centre, and its slopes.
  float confidence = 0;  ///< In `plane`, from 0 to 1.

  /// At a point of this tile; 0 if it is unknown.
  HL_HOST_DEVICE float depth(TilePoint point) const {
    const float inverse = dot(plane, point.from_center_of(point.tile()));
    return confidence > 0 && inverse > 0 ? 1 / inverse : 0;
  }
};

/// The priors of every `stride`-th photo, in host or device memory.
struct DepthPriorView {
  const DepthPrior* tiles = nullptr;  ///< [photo / stride][kTilesPerPhoto], or null.
  int stride = 1;

  HL_HOST_DEVICE DepthPrior at(int photo, TilePoint point) const {
    if (tiles == nullptr || photo % stride != 0) return {};
    return tiles[photo / stride * kTilesPerPhoto + point.tile()];
  }
};

}  // namespace hashlight
