// Lenient readers for the values in camera files. Their `Error`s name the key, not the file.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hashlight {

/// `file`, if it holds a JSON object with all of `keys`. The syntax of a large file is not checked.
std::optional<std::filesystem::path> json_with_keys(const std::filesystem::path& file,
                                                    std::initializer_list<const char*> keys);

/// The value as the file might spell it, cut to fit in a message.
std::string excerpt(const nlohmann::json& value);

/// A finite number, bare or in quotes.
double to_number(const nlohmann::json& value, std::string_view key);

/// The numbers of a list, or of a list of lists row by row. A lone number is a list of one.
std::vector<double> to_numbers(const nlohmann::json& value, std::string_view key);

std::optional<double> find_number(const nlohmann::json& object, const char* key);

/// Whether a switch is on, or an option asks for anything: not null, false, zero or empty.
bool is_set(const nlohmann::json& value);

bool has_set(const nlohmann::json& object, const char* key);

}  // namespace hashlight
