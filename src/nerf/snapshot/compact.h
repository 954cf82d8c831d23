// The two lossy arrays of a compact snapshot. Each writer appends to `bytes`, and returns the
// array's entry in the header. Each reader takes that entry, and the bytes that it points into.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/json_node.h"
#include "nerf/model/layout.h"
#include "nerf/model/model.h"
#include "nerf/model/occupancy.h"

namespace hashlight {

bool is_compact_array(const JsonNode& entry);

nlohmann::json append_compact_grid(const Model& model, const NetworkLayout& layout,
                                   std::vector<std::uint8_t>& bytes);
/// Returns all weights, of which the matrices are zero.
std::vector<float> read_compact_grid(const JsonNode& entry, std::span<const std::uint8_t> bytes,
                                     const NetworkLayout& layout);

/// Keeps only whether each cell is unseen, empty or occupied.
nlohmann::json append_compact_occupancy(const Model& model, std::vector<std::uint8_t>& bytes);
std::vector<float> read_compact_occupancy(const JsonNode& entry,
                                          std::span<const std::uint8_t> bytes,
                                          OccupancyShape shape);

}  // namespace hashlight
