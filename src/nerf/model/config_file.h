#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "nerf/model/config.h"

namespace hashlight {

/// Reads a preset by name or a config file, resolves its `parent`s and applies `overrides`, each
/// `block.key=JSON value`.
Config load_config(const std::string& preset_or_file, std::span<const std::string> overrides = {});

/// A line for each key of instant-ngp's blocks that `load_config` ignores, such as a misspelt one.
std::vector<std::string> config_warnings(const std::string& preset_or_file);

/// `config` with `overrides` applied.
Config override_config(const Config& config, std::span<const std::string> overrides);

/// A snapshot may hold keys of another release. In a file that a person wrote they are mistakes.
enum class UnknownKeys : std::uint8_t { kRefuse, kIgnore };

/// Reads a config without a `parent`. Errors start with `source` and name the key.
Config config_from_json(const nlohmann::json& json, const std::string& source,
                        UnknownKeys unknown = UnknownKeys::kRefuse);
nlohmann::json config_to_json(const Config& config);

}  // namespace hashlight
