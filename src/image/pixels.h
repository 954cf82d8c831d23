#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hashlight/picture.h"

namespace hashlight {

/// Four bytes a pixel, of sRGB and straight alpha; opaque if there is a `background`.
std::vector<std::uint8_t> rgba_bytes(const Picture& picture, std::optional<Vec3> background);

}  // namespace hashlight
