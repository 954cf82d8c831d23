#pragma once

#include "hashlight/splats.h"

namespace hashlight::splats {

/// A point goes to `rotation`·point·`scale` + `shift`.
struct Similarity {
  Mat3d rotation;
  double scale = 1;
  Vec3d shift;
};

/// Moves the splats, and turns their harmonics with them. The identity changes no bit.
void transform(SplatCloud& cloud, const Similarity& similarity);

/// Keeps the `count` splats that are likely to cover most of a picture from around `viewpoint`.
void keep_most_visible(std::vector<Splat>& splats, int count, Vec3d viewpoint);

}  // namespace hashlight::splats
