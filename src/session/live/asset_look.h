#pragma once

#include <cstdint>
#include <memory>

#include "hashlight/linear_image.h"

namespace hashlight::live {

enum class AssetMap : std::uint8_t { kLit, kBaseColor, kRoughness, kMetalness, kNormals };

/// How an asset is shown.
struct AssetLook {
  AssetMap map = AssetMap::kLit;
  std::shared_ptr<const LinearImage> environment;  ///< Null is the light that the fit has found.
  float degrees = 0;  ///< The light's turn about the up axis, anticlockwise from above.
  bool show_environment = false;

  bool operator==(const AssetLook&) const = default;
};

}  // namespace hashlight::live
