#pragma once

#include "math/scalar.h"

namespace hashlight {

/// Calls `visit(index, weight)` for the four texels of a picture of `width` × `height` around the
/// centre of texel `index` of a finer one of the same shape. Rows end, or go around.
template <typename Visit>
HL_HOST_DEVICE void each_coarse_texel(int width, int height, int fine_width, std::size_t index,
                                      bool goes_around, const Visit& visit) {
  const float shrink = static_cast<float>(width) / static_cast<float>(fine_width);
  const std::size_t fine_row = index / fine_width;
  const float x = (static_cast<float>(index % fine_width) + 0.5F) * shrink - 0.5F;
  const float y = (static_cast<float>(fine_row) + 0.5F) * shrink - 0.5F;
  const auto left = static_cast<int>(std::floor(x)), top = static_cast<int>(std::floor(y));
  for (int row = top; row <= top + 1; ++row) {
    for (int column = left; column <= left + 1; ++column) {
      const int within = goes_around ? (column + width) % width : clamp(column, 0, width - 1);
      visit(clamp(row, 0, height - 1) * width + within,
            (1 - std::abs(x - static_cast<float>(column))) *
                (1 - std::abs(y - static_cast<float>(row))));
    }
  }
}

}  // namespace hashlight
