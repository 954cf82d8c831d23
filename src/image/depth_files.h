// The formats of `save_depth` besides EXR.
#pragma once

#include <filesystem>

#include "hashlight/render.h"

namespace hashlight {

/// Millimetres, if the unit is the metre: what depth cameras write.
inline constexpr float kDepthCountsPerUnit = 1000;

/// The depths that 16 bits cannot hold, and that a PNG file gives as unknown.
std::size_t count_too_far_for_png(const SurfaceMap& surface);

void save_depth_png(const std::filesystem::path& file, const SurfaceMap& surface);
void save_depth_npy(const std::filesystem::path& file, const SurfaceMap& surface);

}  // namespace hashlight
