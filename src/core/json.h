#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

namespace hashlight {

/// Reads JSON as people's tools write it: UTF-8 or UTF-16, with or without a byte order mark, with
/// comments, and with the bare `NaN` and `Infinity` of Python, which become null. Nesting is
/// limited, so the result is safe to copy and walk recursively.
nlohmann::json read_json(const std::filesystem::path& file);

}  // namespace hashlight
