#pragma once

#include <filesystem>
#include <vector>

#include "hashlight/vec.h"

namespace hashlight {

/// The positions of the vertices in a PLY file, text or binary. They must be its first element.
std::vector<Vec3d> read_ply_points(const std::filesystem::path& file);

}  // namespace hashlight
