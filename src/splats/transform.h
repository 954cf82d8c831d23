#pragma once

#include "hashlight/splats.h"
#include "hashlight/workspace.h"

namespace hashlight::splats {

/// Moves the splats, and turns their harmonics with them. The identity changes no bit.
void transform(SplatCloud& cloud, const Similarity& similarity);

/// Keeps the `count` splats that are likely to cover most of a picture from around `viewpoint`.
void keep_most_visible(std::vector<Splat>& splats, int count, Vec3d viewpoint);

}  // namespace hashlight::splats
