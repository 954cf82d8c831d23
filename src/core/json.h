#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace hashlight {

/// What becomes of the bare `NaN` and `Infinity` that Python writes.
enum class NonFinite : std::uint8_t { kNull, kRefused };

/// Reads JSON as people and their tools write it: UTF-8 or UTF-16, with or without a byte order
/// mark, with comments and trailing commas. Nesting is limited, so the result is safe to copy and
/// walk recursively.
nlohmann::json read_json(const std::filesystem::path& file,
                         NonFinite non_finite = NonFinite::kNull);

/// By key: the length of its list, or 0 if its value is no list.
using JsonOutline = std::map<std::string_view, std::size_t>;

/// Those of `keys` that the file's outermost object has, as far as its first `bytes` show. This
/// builds no document and checks no syntax, so it takes a fraction of `read_json`'s time and
/// memory.
JsonOutline outline_json(const std::filesystem::path& file, std::initializer_list<const char*> keys,
                         std::size_t bytes = SIZE_MAX);

}  // namespace hashlight
