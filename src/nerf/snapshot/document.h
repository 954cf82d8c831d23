// The trees inside snapshots. In parsing, depth and size are limited, and a length that the input
// claims is never allocated before its content has arrived.
#pragma once

#include <cstdint>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <vector>

namespace hashlight {

nlohmann::json parse_json_document(std::span<const std::uint8_t> text);

/// Reads a file of one MessagePack map, bare or inside gzip or zlib.
nlohmann::json read_msgpack_document(const std::filesystem::path& file);

std::vector<std::uint8_t> gzipped(std::span<const std::uint8_t> bytes);

}  // namespace hashlight
