// Depth maps beside photos.
#pragma once

#include <filesystem>
#include <optional>

#include "hashlight/picture.h"

namespace hashlight {

/// The length of one count in a depth file whose scene states none.
double usual_depth_unit(const std::filesystem::path& file);

/// Throws unless the map has the shape of the photo, at any size.
void check_depth_covers(const DepthMap& map, const Photo& photo);

/// Reads an image or a NumPy file, thinned to the size of `photo` if it is larger. `unit` is the
/// length of one count. Without it, images of floats hold the dataset's units and the others
/// thousandths.
DepthMap load_depth(const std::filesystem::path& file, std::optional<double> unit,
                    const Photo& photo);

}  // namespace hashlight
