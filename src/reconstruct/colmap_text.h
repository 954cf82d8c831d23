// Writing a COLMAP model in its text form.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>

#include "hashlight/camera.h"

namespace hashlight {

/// Each text file of cameras that Hashlight writes begins with this line.
inline constexpr std::string_view kWrittenByHashlight = "# Written by Hashlight\n";

inline constexpr std::array kColmapTextFiles{"cameras.txt", "images.txt", "points3D.txt"};

struct PosedPhoto {
  std::string name;
  Camera camera;
};

/// The rotation from a camera with x right, y down and z forward to the world. Throws for a
/// mirrored camera, which no quaternion can state.
Mat3d opencv_rotation(const Pose& pose);

/// The camera's model, size and parameters. Throws if COLMAP has no model for its lens.
std::string colmap_camera_text(const Intrinsics& camera);

/// The points have neither colours nor observations.
void write_colmap_text(const std::filesystem::path& folder, std::span<const PosedPhoto> photos,
                       std::span<const Vec3d> points);

}  // namespace hashlight
