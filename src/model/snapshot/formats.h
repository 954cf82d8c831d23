// The snapshot formats, which docs/snapshots.md describes. Their errors do not name the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "model/json_node.h"
#include "model/model.h"

namespace hashlight {

/// The bytes of a `.hlight` file that `is_hlight` and `check_hlight_preamble` need.
inline constexpr std::size_t kHlightPreambleSize = 24;

bool is_hlight(std::span<const std::uint8_t> start);
/// Refuses a newer version, and a file of another size than it states.
void check_hlight_preamble(std::span<const std::uint8_t> start, std::uint64_t file_size);
Model decode_hlight(std::span<const std::uint8_t> bytes);
std::vector<std::uint8_t> encode_hlight(const Model& model);

/// Reads an `.ingp` or `.msgpack` file.
Model read_instant_ngp(const std::filesystem::path& file);

// What both formats allow. Products of these numbers stay finite as floats.
inline constexpr Range kCoordinates{-1e15, 1e15};
inline constexpr Range kScales{1e-15, 1e15};
inline constexpr Range kExtents{1, 128, true};
inline constexpr Range kImageSides{1, 65535};
inline constexpr Range kFocalLengths{1e-3, 1e9};
inline constexpr Range kCounts{0, 1e15};

inline float read_float(const JsonNode& node, Range range = kCoordinates) {
  return static_cast<float>(node.number(range));
}

inline int read_int(const JsonNode& node, Range range) {
  return static_cast<int>(node.integer(range));
}

inline Vec3d read_vector(const JsonNode& node) {
  const auto at = [&](int index) { return node.at(index).number(kCoordinates); };
  return {at(0), at(1), at(2)};
}

/// The first three columns of a list of rows.
inline Mat3d read_matrix(const JsonNode& rows) {
  return transpose(
      Mat3d{read_vector(rows.at(0)), read_vector(rows.at(1)), read_vector(rows.at(2))});
}

}  // namespace hashlight
