// Parsing the trees inside snapshots. Depth and size are limited, and a length that the input
// claims is never allocated before its content has arrived.
#pragma once

#include <cstdint>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <span>

namespace hashlight {

nlohmann::json parse_json_document(std::span<const std::uint8_t> text);

/// Reads a file of one MessagePack map, bare or inside gzip or zlib.
nlohmann::json read_msgpack_document(const std::filesystem::path& file);

}  // namespace hashlight
