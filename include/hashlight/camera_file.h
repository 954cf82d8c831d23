#pragma once

#include <filesystem>

#include "hashlight/testbed.h"

namespace hashlight {

/// Writes the scene's cameras as `model` has refined them, in the dataset's frame, as a
/// transforms.json that finds the photos from its own folder. Masks and depth maps are not listed.
void save_cameras(const std::filesystem::path& file, const Scene& scene, const Renderable& model);

}  // namespace hashlight
