// The snapshot formats, which docs/snapshots.md describes. Their errors do not name the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "core/json_node.h"
#include "hashlight/cells.h"
#include "nerf/snapshot/snapshot.h"

namespace hashlight {

/// The bytes of a `.hlight` file that `is_hlight` and `check_hlight_preamble` need.
inline constexpr std::size_t kHlightPreambleSize = 24;

bool is_hlight(std::span<const std::uint8_t> start);
/// Refuses a newer version, and a file of another size than it states.
void check_hlight_preamble(std::span<const std::uint8_t> start, std::uint64_t file_size);
Snapshot decode_hlight(std::span<const std::uint8_t> bytes);
std::vector<std::uint8_t> encode_hlight(const Model& model, BudgetUse unfinished,
                                        std::span<const std::uint8_t> splats = {});
std::vector<std::uint8_t> encode_compact_hlight(const Model& model,
                                                std::span<const std::uint8_t> splats = {});
/// Reads only the header and those bytes.
std::vector<std::uint8_t> read_hlight_splats(const std::filesystem::path& file);
/// Whether these first bytes are those of a compact `.hlight` file.
bool is_compact_hlight(std::span<const std::uint8_t> start);

/// The thickness above which a cell is occupied. The model must have an occupancy grid.
float occupancy_threshold_of(const Model& model);

/// Reads an `.ingp` or `.msgpack` file.
Model read_instant_ngp(const std::filesystem::path& file);

/// Throws unless instant-ngp can evaluate such a network.
void check_instant_ngp_form(const Config& config);
/// The content of a `.msgpack` file, without optimizer state.
std::vector<std::uint8_t> encode_instant_ngp(const Model& model);

/// The cells along a cascade of instant-ngp's density grid.
inline constexpr int kDensityGridSide = 128;

/// Where instant-ngp stores a cell: each cascade is in Morton order, which interleaves the bits of
/// x, y and z.
inline int density_grid_index(OccupancyCell cell) {
  const auto spread = [](int bits) {
    bits = (bits | bits << 8) & 0x00f00f;
    bits = (bits | bits << 4) & 0x0c30c3;
    return (bits | bits << 2) & 0x249249;
  };
  return cell.cascade << 21 | spread(cell.at.z) << 2 | spread(cell.at.y) << 1 | spread(cell.at.x);
}

}  // namespace hashlight
