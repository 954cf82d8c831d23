#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace hashlight {

/// What becomes of the bare `NaN` and `Infinity` that Python writes, and printf's `nan` and `inf`.
enum class NonFinite : std::uint8_t { kNull, kRefused };

/// Reads JSON as people and their tools write it: UTF-8 or UTF-16, with or without a byte order
/// mark, with comments and trailing commas. Nesting is limited, so the result is safe to copy and
/// walk recursively.
nlohmann::json read_json(const std::filesystem::path& file,
                         NonFinite non_finite = NonFinite::kNull);

/// The same for JSON that is a part of `file`.
nlohmann::json parse_json(const std::filesystem::path& file, std::vector<std::uint8_t> bytes,
                          NonFinite non_finite = NonFinite::kNull);

/// What a file's outermost JSON object holds.
struct JsonOutline {
  bool is_object = false;  ///< Whether the file starts as one.
  /// By key: the length of its list, or 0 if its value is no list.
  std::map<std::string, std::size_t> lengths;
  std::string problem;  ///< The error that `read_json` would give for the object, if any.

  bool has(const std::string& key) const { return lengths.contains(key); }
  std::size_t length(const std::string& key) const { return has(key) ? lengths.at(key) : 0; }
};

/// Builds no document, so it takes a fraction of `read_json`'s time and memory. It reads only the
/// start of a large file that is no object, or whose outline so far `is_enough`.
JsonOutline outline_json(const std::filesystem::path& file,
                         const std::function<bool(const JsonOutline&)>& is_enough = {});

}  // namespace hashlight
