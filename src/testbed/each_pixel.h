#pragma once

#include <cstddef>

#include "hashlight/vec.h"

namespace hashlight {

/// Calls `visit(centre, index)` for each pixel of something with a width and a height, in parallel.
template <typename Sized, typename Visit>
void each_pixel(const Sized& sized, const Visit& visit) {
#pragma omp parallel for schedule(dynamic, 8) if (sized.height > 16)
  for (int y = 0; y < sized.height; ++y) {
    for (int x = 0; x < sized.width; ++x) {
      visit(Vec2{x + 0.5F, y + 0.5F}, std::size_t{1} * y * sized.width + x);
    }
  }
}

}  // namespace hashlight
