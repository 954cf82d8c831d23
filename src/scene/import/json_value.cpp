#include "scene/import/json_value.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/file.h"
#include "core/json.h"
#include "core/readers.h"

namespace hashlight {

std::optional<std::filesystem::path> json_with_keys(const std::filesystem::path& file,
                                                    std::initializer_list<const char*> keys) {
  try {
    // The first sign spares a video from being read whole.
    const std::vector<std::uint8_t> head = read_file(file, 1024);
    const auto sign = std::ranges::find_if(head, [](std::uint8_t c) { return c > ' ' && c < 127; });
    if (sign == head.end() || (*sign != '{' && *sign != '/')) return std::nullopt;
    // Parsing a large file only to recognise it would take longer than refusing it may.
    constexpr std::size_t kLargeBytes = 1 << 20;
    if (std::error_code ignored; std::filesystem::file_size(file, ignored) > kLargeBytes) {
      const bool has_all = outline_json(file, keys, kLargeBytes).size() == keys.size() ||
                           outline_json(file, keys).size() == keys.size();
      return has_all ? std::optional(file) : std::nullopt;
    }
    const nlohmann::json root = read_json(file);
    const auto is_there = [&](const char* key) { return root.contains(key); };
    return std::ranges::all_of(keys, is_there) ? std::optional(file) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string excerpt(const nlohmann::json& value) {
  constexpr std::size_t kLength = 40;
  if (value.is_null()) return "NaN or null";
  const std::string text = value.dump(-1, ' ', /*ensure_ascii=*/true);
  return text.size() > kLength ? text.substr(0, kLength) + "..." : text;
}

double to_number(const nlohmann::json& value, std::string_view key) {
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) {
    const std::optional<double> number = parse_number(value.get_ref<const std::string&>());
    if (number && std::isfinite(*number)) return *number;
  }
  fail("\"{}\" holds {}; write a finite number such as 1.5", key, excerpt(value));
}

std::vector<double> to_numbers(const nlohmann::json& value, std::string_view key) {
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

std::optional<double> find_number(const nlohmann::json& object, const char* key) {
  if (!object.contains(key)) return std::nullopt;
  return to_number(object[key], key);
}

bool is_set(const nlohmann::json& value) {
  if (value.is_structured()) return std::any_of(value.begin(), value.end(), is_set);
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    return text != "false" && text != "False" && text.find_first_not_of("0.") != std::string::npos;
  }
  return !value.is_null() && value != false && value != 0;
}

bool has_set(const nlohmann::json& object, const char* key) {
  return object.contains(key) && is_set(object[key]);
}

}  // namespace hashlight
