// From the matches in a photo's tiles to a prior for each tile, the plain ones too.
#pragma once

#include <span>

#include "train/depth_prior.h"

namespace hashlight {

/// What one tile of a photo shows.
struct TileLook {
  Vec3 color;          ///< The mean.
  float contrast = 0;  ///< The steepest change of grey, from one pixel to the next.
  bool looks_up = false;
  TilePoint keypoint;   ///< Where that change is.
  Vec3 keypoint_color;  ///< The mean around it, which at an object's outline is neither side's.
  float depth = 0;      ///< Of the keypoint; 0 if it was not found.
};

/// Fits a plane to the matches around each tile, preferring those of its own colour, so that the
/// marks on a plain floor speak for all of it. Both arrays have `kTilesPerPhoto` items.
void fill_priors(std::span<const TileLook> tiles, std::span<DepthPrior> priors);

}  // namespace hashlight
