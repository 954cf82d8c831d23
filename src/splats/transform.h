#pragma once

#include <functional>

#include "hashlight/splats.h"
#include "hashlight/workspace.h"

namespace hashlight::splats {

/// Moves the splats, and turns their harmonics with them. The identity changes no bit.
void transform(SplatCloud& cloud, const Similarity& similarity);

/// The splats' numbers, from the one that is likely to cover most of a picture from `viewpoint`.
std::vector<std::size_t> by_visibility(const std::vector<Splat>& splats, Vec3d viewpoint);
/// Keeps the first `count` of those, in their old order.
void keep_most_visible(std::vector<Splat>& splats, int count, Vec3d viewpoint);

/// Takes out the splats whose centres pass the test, and returns them. Both keep their order.
std::vector<Splat> take_out(std::vector<Splat>& splats, const std::function<bool(Vec3d)>& test);

}  // namespace hashlight::splats
