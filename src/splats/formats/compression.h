// SPZ's two kinds of compression: gzip, whose header has room for a comment, and Zstandard.
#pragma once

#include <cstdint>
#include <ostream>
#include <span>
#include <string>
#include <vector>

namespace hashlight::splats {

/// What to look for. Noisy numbers repeat only by chance, and are smaller without a search.
enum class Repeats : std::uint8_t { kAny, kOnlyRuns };

void write_gzip(std::span<const std::uint8_t> bytes, std::string comment, std::ostream& out,
                Repeats repeats = Repeats::kAny);

struct Unzipped {
  std::vector<std::uint8_t> bytes;
  std::string comment;
  bool is_whole = false;  ///< The stream came to its end, and its checksum is right.
};

/// As much as the stream holds, up to about `limit` bytes. They take memory only for those.
Unzipped read_gzip(std::span<const std::uint8_t> stream, std::size_t limit);
Unzipped read_zstd(std::span<const std::uint8_t> frames, std::size_t limit);

}  // namespace hashlight::splats
