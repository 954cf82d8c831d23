#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hashlight/picture.h"

namespace hashlight {

/// Whether pixel number `index` of a photo's bytes is to be ignored; see `PixelFormat`.
HL_HOST_DEVICE bool is_masked(const std::uint8_t* bytes, PixelFormat format, std::size_t index) {
  const int size = format.bytes_per_pixel() / 4;
  const std::uint8_t* const pixel = bytes + 4 * size * index;
  for (int i = 0; i < 4 * size; ++i) {
    if (pixel[i] != (i / size % 2 == 0 ? 255 : 0)) return false;
  }
  return true;
}

/// Pixel number `index` of a photo's bytes.
HL_HOST_DEVICE Rgba read_pixel(const std::uint8_t* bytes, PixelFormat format, std::size_t index) {
  const auto decode = [&](const auto* channels, float full) {
    const Vec3 color = Vector3<int>{channels[0], channels[1], channels[2]}.as<float>();
    const float alpha = static_cast<float>(channels[3]) / full;
    return Rgba{color * (format.range / full * alpha), alpha};
  };
  if (!format.wide) return decode(bytes + 4 * index, 255);
  std::uint16_t channels[4];
  memcpy(channels, bytes + 8 * index, sizeof channels);
  return decode(channels, 65535);
}

}  // namespace hashlight
