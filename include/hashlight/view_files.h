// Files of one view: its picture, its depth and its normals. All are written atomically.
#pragma once

#include <filesystem>
#include <optional>

#include "hashlight/picture.h"
#include "hashlight/render.h"

namespace hashlight {

/// Writes by extension: .png is 8-bit sRGB with straight alpha, .exr is linear and premultiplied.
/// Over a `background` the file is opaque; without one it keeps the picture's alpha.
void save_picture(const std::filesystem::path& file, const Picture& picture,
                  std::optional<Vec3> background);

/// Writes by extension: .npy is 32-bit floats in the dataset's units, and .png 16-bit thousandths
/// of them, with 0 for what is too far. Any other is EXR, with the floats in each of Z, R, G and B.
void save_depth(const std::filesystem::path& file, const SurfaceMap& surface);

/// An EXR file whose R, G and B are the normal's x, y and z in the dataset's axes, from −1 to 1.
void save_normals(const std::filesystem::path& file, const SurfaceMap& surface);

/// Throws now if `save_picture` could not write `file` later.
void check_picture_writable(const std::filesystem::path& file);

}  // namespace hashlight
