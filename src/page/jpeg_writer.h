#pragma once

#include <cstdint>
#include <vector>

#include "hashlight/picture.h"

namespace hashlight::page {

/// `quality` runs up to 100. From 90 on, colour has the full resolution too.
std::vector<std::uint8_t> jpeg_of(const Picture& picture, Vec3 background, int quality);

}  // namespace hashlight::page
