#pragma once

#include <functional>

#include "hashlight/splats.h"
#include "hashlight/workspace.h"

namespace hashlight::splats {

/// Moves the splats, and turns their harmonics with them. The identity changes no bit.
void transform(SplatCloud& cloud, const Similarity& similarity);

/// Keeps the `count` splats that are likely to cover most of a picture from around `viewpoint`.
void keep_most_visible(std::vector<Splat>& splats, int count, Vec3d viewpoint);

/// Takes out the splats whose centres pass the test, and returns them. Both keep their order.
std::vector<Splat> take_out(std::vector<Splat>& splats, const std::function<bool(Vec3d)>& test);

}  // namespace hashlight::splats
