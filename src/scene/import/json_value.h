// Lenient readers for the values in camera files. Their `Error`s name the key, not the file.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashlight/vec.h"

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

/// `to_numbers`, of which there must be `count`.
std::vector<double> exactly(std::size_t count, const nlohmann::json& value, std::string_view key);

/// These throw if the key is missing.
const nlohmann::json& value_at(const nlohmann::json& object, const char* key);
double number_at(const nlohmann::json& object, const char* key);
std::vector<double> numbers_at(const nlohmann::json& object, const char* key, std::size_t count);
std::string text_at(const nlohmann::json& object, const char* key);

/// The position under `key` of each item in `list`, which may be absent.
std::vector<Vec3d> points_at(const nlohmann::json& object, const char* list, const char* key);

}  // namespace hashlight
