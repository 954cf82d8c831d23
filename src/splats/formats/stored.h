// Splats as a field's snapshot stores them, which docs/snapshots.md describes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "splats/formats/splat_file.h"

namespace hashlight::splats {

std::vector<std::uint8_t> encode_stored_splats(SplatCloud cloud, const Description& description,
                                               bool compact);
/// Its errors do not name the file.
LoadedSplats decode_stored_splats(std::span<const std::uint8_t> bytes);

}  // namespace hashlight::splats
