// The sRGB transfer curves. Both extend above 1, for high dynamic range.
#pragma once

#include <cmath>

#include "hashlight/vec.h"

namespace hashlight {

HL_HOST_DEVICE float srgb_to_linear(float encoded) {
  return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

HL_HOST_DEVICE float linear_to_srgb(float linear) {
  return linear < 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

}  // namespace hashlight
