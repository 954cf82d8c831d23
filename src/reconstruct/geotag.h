// Where photos say that they were taken.
#pragma once

#include <filesystem>
#include <optional>

#include "hashlight/vec.h"

namespace hashlight {

struct Geotag {
  double latitude = 0, longitude = 0;  ///< In degrees, on WGS 84.
  std::optional<double> altitude;      ///< In metres.
};

/// From its EXIF data. Nothing if they state no place, or if the receiver had no fix.
std::optional<Geotag> read_geotag(const std::filesystem::path& photo);

/// Metres east, north and up from `origin`. The altitude counts only if both have one.
Vec3d east_north_up(const Geotag& tag, const Geotag& origin);

}  // namespace hashlight
