#pragma once

#include <cstdint>

#include "hashlight/linear_image.h"
#include "path_tracer/model/sampling.h"

namespace hashlight::tracing {

inline constexpr float kBrightest = 1e18F;

HL_HOST_DEVICE bool is_within(float value, float low, float high) {
  return value >= low && value <= high;
}
HL_HOST_DEVICE bool is_within(Vec3 v, float low, float high) {
  return is_within(v.x, low, high) && is_within(v.y, low, high) && is_within(v.z, low, high);
}

/// Counts the texels that cannot be used, where other jobs count rays.
struct CountBadTexels {
  const Texel* texels = nullptr;
  bool are_gradients = false;  ///< Those may be negative.

  HL_HOST_DEVICE std::uint32_t operator()(std::size_t item) const {
    const Texel texel = texels[item];
    const bool usable =
        are_gradients ? is_finite(texel.rgb + texel.alpha) : is_within(texel.rgb, 0, kBrightest);
    return usable ? 0 : 1;
  }
};

}  // namespace hashlight::tracing
