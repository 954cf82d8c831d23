#pragma once

#include <cstdint>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>

namespace hashlight {

/// What becomes of the bare `NaN` and `Infinity` that Python writes.
enum class NonFinite : std::uint8_t { kNull, kRefused };

/// Reads JSON as people and their tools write it: UTF-8 or UTF-16, with or without a byte order
/// mark, with comments and trailing commas. Nesting is limited, so the result is safe to copy and
/// walk recursively.
nlohmann::json read_json(const std::filesystem::path& file,
                         NonFinite non_finite = NonFinite::kNull);

}  // namespace hashlight
