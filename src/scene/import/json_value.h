// Lenient readers for the values in camera files. Their `Error`s name the key, not the file.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hashlight {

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
