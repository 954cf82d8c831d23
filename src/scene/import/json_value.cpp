#include "scene/import/json_value.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/readers.h"
#include "core/text.h"

namespace hashlight {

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

std::vector<double> exactly(std::size_t count, const nlohmann::json& value, std::string_view key) {
  std::vector<double> numbers = to_numbers(value, key);
  if (numbers.size() != count) {
    fail("\"{}\" holds {} numbers instead of {}; export it again", key, numbers.size(), count);
  }
  return numbers;
}

const nlohmann::json& value_at(const nlohmann::json& object, const char* key) {
  if (!object.contains(key)) fail("\"{}\" is missing; export it again", printable(key));
  return object[key];
}

double number_at(const nlohmann::json& object, const char* key) {
  return to_number(value_at(object, key), key);
}

std::vector<double> numbers_at(const nlohmann::json& object, const char* key, std::size_t count) {
  return exactly(count, value_at(object, key), key);
}

std::string text_at(const nlohmann::json& object, const char* key) {
  const nlohmann::json& value = value_at(object, key);
  return value.is_string() ? value.get<std::string>() : excerpt(value);
}

std::vector<Vec3d> points_at(const nlohmann::json& object, const char* list, const char* key) {
  std::vector<Vec3d> points;
  if (!object.contains(list)) return points;
  for (const nlohmann::json& point : object[list]) {
    const std::vector<double> v = numbers_at(point, key, 3);
    points.push_back({v[0], v[1], v[2]});
  }
  return points;
}

}  // namespace hashlight
