// The scales of false-colour pictures.
#pragma once

#include <algorithm>

#include "math/scalar.h"

namespace hashlight {

/// From dark blue at 0, through purple and orange, to pale yellow at 1.
inline Vec3 heat(float share) {
  constexpr Vec3 kStops[] = {{0.05F, 0.04F, 0.25F},
                             {0.4F, 0.1F, 0.55F},
                             {0.8F, 0.25F, 0.4F},
                             {0.98F, 0.58F, 0.15F},
                             {1, 0.97F, 0.7F}};
  const float place = clamp(share, 0.0F, 1.0F) * 4;
  const int stop = std::min(static_cast<int>(place), 3);
  return kStops[stop] + (kStops[stop + 1] - kStops[stop]) * (place - static_cast<float>(stop));
}

/// Maps all numbers into (0, 1), with most contrast within ±1.
inline float squash(float value) { return 0.5F + std::atan(value) / kPi; }

}  // namespace hashlight
