// Mending rendered depth by agreement between views. A radiance field can explain the photos with
// fog under a surface, and its depth then has pits. So slanted planes spread over each view and are
// matched against the photos of its neighbours (Bleyer, Rhemann and Rother, "PatchMatch Stereo",
// 2011). They replace the rendered depth only where they match clearly better than it does.
#pragma once

#include "extract/agreement/grey_photo.h"
#include "hashlight/progress.h"

namespace hashlight {

/// A plane's normalised cross-correlation must beat that of the rendered depth by a further
/// `margin`.
void match_photos(std::span<RenderedView> views, std::span<const GreyPhoto> photos,
                  const Region& region, float margin, const OnProgress& progress);

/// Forgets the points in the region that too few other views see within `tolerance` cells.
void forget_unconfirmed(std::span<RenderedView> views, const Region& region, float tolerance);

}  // namespace hashlight
