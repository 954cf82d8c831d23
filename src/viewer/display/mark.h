#pragma once

#include <cstdint>

#include "hashlight/vec.h"

namespace hashlight::viewer {

/// A straight line in the picture, or a dot if its ends are the same. Each end is a place from the
/// picture's top left, in Dear ImGui's units, and a depth as in `SurfaceMap`.
struct Mark {
  Vec3 from, to;
  float radius = 0;
  float hidden_opacity = 0;  ///< The share of it that shows through what is in front.
  std::uint32_t color = 0;   ///< As Dear ImGui packs it.
};

}  // namespace hashlight::viewer
