// 360° photos. COLMAP poses only ordinary pictures, so it gets overlapping pinhole views around
// each one's horizon: its faces.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "hashlight/camera.h"
#include "hashlight/picture.h"

namespace hashlight {

inline constexpr int kPanoramaFaces = 4;

/// Whether a picture is twice as wide as high, as those of the whole sphere are.
inline bool has_panorama_shape(int width, int height) { return std::abs(width - 2 * height) <= 2; }

/// Whether a picture of that shape shows the whole sphere: its XMP data say so, or its left edge
/// continues its right one and its top or bottom edge is one point.
bool is_panorama(const std::filesystem::path& picture);

Intrinsics panorama_intrinsics(int width, int height);
Intrinsics face_intrinsics(int panorama_width);

/// Writes one of `files` for each face.
void write_faces(const std::filesystem::path& panorama, int width,
                 std::span<const std::filesystem::path> files);

struct PlacedFace {
  int face = 0;
  Pose pose;
};

/// The mean pose of those faces that agree with most others. There must be one at least.
Pose panorama_pose(std::span<const PlacedFace> faces);

}  // namespace hashlight
