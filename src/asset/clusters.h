#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hashlight/vec.h"

namespace hashlight {

/// For each point, which of up to `count` clusters it belongs to, by k-means (Lloyd, 1982).
std::vector<std::uint32_t> k_means(std::span<const Vec3> points, int count);

}  // namespace hashlight
