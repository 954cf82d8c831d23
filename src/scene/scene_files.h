#pragma once

#include <filesystem>
#include <vector>

namespace hashlight {

/// The files that make up the scene at `path`: cameras, points, photos, masks and depth maps. No
/// photo is opened. It is empty if `path` describes no cameras, or cannot be read.
std::vector<std::filesystem::path> files_of_scene(const std::filesystem::path& path);

}  // namespace hashlight
