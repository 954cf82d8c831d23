// Image files.
#pragma once

#include <filesystem>

#include "hashlight/picture.h"

namespace hashlight {

/// Decodes an image file into sRGB, told apart by content, and box-filters it by `downscale`.
Photo load_photo(const std::filesystem::path& file, int downscale = 1);

/// Writes `picture` over `background` as an opaque 8-bit PNG.
void save_png(const std::filesystem::path& file, const Picture& picture, Vec3 background);

}  // namespace hashlight
