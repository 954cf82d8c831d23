// Depth maps beside photos.
#pragma once

#include <filesystem>
#include <optional>

#include "hashlight/picture.h"

namespace hashlight {

/// Reads a PNG, EXR or NumPy file, thinned to the size of `photo` if it is larger. `unit` is the
/// length of one count. Without it, EXR holds the dataset's units and the others thousandths.
DepthMap load_depth(const std::filesystem::path& file, std::optional<double> unit,
                    const Photo& photo);

}  // namespace hashlight
