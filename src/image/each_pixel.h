#pragma once

#include <cstddef>

#include "device/parallel.h"
#include "hashlight/vec.h"

namespace hashlight {

/// Calls `visit(centre, index)` for each pixel of something with a width and a height, in parallel.
template <typename Sized, typename Visit>
void each_pixel(const Sized& sized, const Visit& visit) {
  parallel_for(sized.height, 8, [&](std::size_t y) {
    for (int x = 0; x < sized.width; ++x) visit(Vec2{x + 0.5F, y + 0.5F}, y * sized.width + x);
  });
}

}  // namespace hashlight
