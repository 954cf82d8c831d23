#pragma once

#include <filesystem>

#include "hashlight/testbed.h"

namespace hashlight {

/// Writes the scene's cameras as `model` has refined them, in the dataset's frame, as a
/// transforms.json that opens as the same scene: with its framing, splits, points, masks and depth
/// maps, and with the photos at their files' size.
///
/// An existing folder, or a name that ends in "/", gets a COLMAP model instead, and a name that
/// ends in .tum a TUM trajectory.
void save_cameras(const std::filesystem::path& file, const Scene& scene, const Renderable& model);

}  // namespace hashlight
