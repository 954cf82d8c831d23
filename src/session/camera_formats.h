// The formats of `save_cameras` besides transforms.json.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "hashlight/scene.h"
#include "reconstruct/colmap_text.h"

namespace hashlight {

enum class CameraFormat : std::uint8_t { kTransforms, kColmap, kTum };

/// An existing folder, or a name that ends in "/", is for COLMAP, and .tum is for TUM.
CameraFormat camera_format_of(const std::filesystem::path& file);

/// The files that saving under this name writes. Throws if the format cannot state the frames'
/// cameras.
std::vector<std::filesystem::path> camera_files_at(const std::filesystem::path& file,
                                                   std::span<const Frame> frames);

/// The names of the photos are their absolute paths. The model's `images` links to their folder.
void save_colmap_model(const std::filesystem::path& folder, std::vector<PosedPhoto> photos,
                       std::span<const Vec3d> points);

/// The trajectory format of the TUM RGB-D benchmark (Sturm et al., 2012), in name order.
void save_tum_trajectory(const std::filesystem::path& file, std::vector<PosedPhoto> photos);

}  // namespace hashlight
