// Lenient readers for the values in camera files. Their `Error`s name the key, not the file.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.h"

namespace hashlight {

/// The value as the file might spell it, cut to fit in a message.
inline std::string excerpt(const nlohmann::json& value) {
  constexpr std::size_t kLength = 40;
  if (value.is_null()) return "NaN or null";
  const std::string text = value.dump(-1, ' ', /*ensure_ascii=*/true);
  return text.size() > kLength ? text.substr(0, kLength) + "..." : text;
}

/// A finite number, bare or in quotes.
inline double to_number(const nlohmann::json& value, std::string_view key) {
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) {
    std::string_view text = value.get_ref<const std::string&>();
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc() && end == text.data() + text.size() && std::isfinite(number)) {
      return number;
    }
  }
  fail("\"{}\" holds {}; write a finite number such as 1.5", key, excerpt(value));
}

/// The numbers of a list, or of a list of lists row by row. A lone number is a list of one.
inline std::vector<double> to_numbers(const nlohmann::json& value, std::string_view key) {
  if (!value.is_array()) return {to_number(value, key)};
  std::vector<double> numbers;
  for (const nlohmann::json& item : value) {
    if (item.size() != value.front().size() && item.is_array()) {
      fail("the rows of \"{}\" differ in length; complete them", key);
    }
    const std::vector<double> row = to_numbers(item, key);
    numbers.insert(numbers.end(), row.begin(), row.end());
  }
  return numbers;
}

inline std::optional<double> find_number(const nlohmann::json& object, const char* key) {
  if (!object.contains(key)) return std::nullopt;
  return to_number(object[key], key);
}

/// Whether a switch is on, or an option asks for anything: not null, false, zero or empty.
inline bool is_set(const nlohmann::json& value) {
  if (value.is_structured()) return std::any_of(value.begin(), value.end(), is_set);
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    return text != "false" && text != "False" && text.find_first_not_of("0.") != std::string::npos;
  }
  return !value.is_null() && value != false && value != 0;
}

inline bool has_set(const nlohmann::json& object, const char* key) {
  return object.contains(key) && is_set(object[key]);
}

}  // namespace hashlight
