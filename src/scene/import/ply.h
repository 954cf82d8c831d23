#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/readers.h"
#include "hashlight/vec.h"

namespace hashlight {

struct PlyProperty {
  NumberType type;
  std::string name;
};

struct PlyHeader {
  std::string format;
  std::uint64_t vertices = 0;
  std::vector<PlyProperty> properties;  ///< Of a vertex.
  std::vector<std::string> comments;
};

/// The vertices must be the first element, and have an x, a y and a z.
PlyHeader read_ply_header(LineReader& in);

/// The positions of the vertices in a PLY file, text or binary. They must be its first element.
std::vector<Vec3d> read_ply_points(const std::filesystem::path& file);

}  // namespace hashlight
