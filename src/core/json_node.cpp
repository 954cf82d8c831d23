#include "core/json_node.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/readers.h"

namespace hashlight {
namespace {

using Json = nlohmann::json;

/// Short and printable, whatever the value holds.
std::string describe(const Json& value) {
  if (value.is_object()) return "a block";
  if (value.is_array()) return "a list";
  if (value.is_binary()) return "binary data";
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  return value.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace).substr(0, 40);
}

std::string describe(std::string_view kind, Range range) {
  if (range.min == range.max) return fmt::format("{}", range.min);
  return fmt::format("{} from {} to {}", range.powers_of_two ? "a power of two" : kind, range.min,
                     range.max);
}

/// It may stand in quotes. NaN if it is no number.
double number_in(const Json* value) {
  if (value != nullptr && value->is_number()) return value->get<double>();
  if (value == nullptr || !value->is_string()) return NAN;
  return parse_number(value->get_ref<const std::string&>()).value_or(NAN);
}

bool is_within(double number, Range range) {
  return number >= range.min && number <= range.max &&
         (!range.powers_of_two || std::has_single_bit(static_cast<std::uint64_t>(number)));
}

bool equal_in_any_case(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return std::ranges::equal(a, b, {}, lower, lower);
}

}  // namespace

JsonNode::JsonNode(const Json* value, std::string path)
    : value_(value != nullptr && !value->is_null() ? value : nullptr), path_(std::move(path)) {}

const Json& JsonNode::json() const {
  if (!value_) refuse("is missing");
  return *value_;
}

JsonNode JsonNode::operator[](std::string_view key) const {
  std::string path = fmt::format("{}{}{:.60}", path_, path_.empty() ? "" : ".", key);
  std::ranges::replace_if(
      path, [](unsigned char c) { return c < ' '; }, '?');
  if (!value_) return {nullptr, path};
  if (!value_->is_object()) refuse_for("a block in braces");
  const auto found = value_->find(std::string(key));
  return {found == value_->end() ? nullptr : &*found, path};
}

JsonNode JsonNode::at(std::size_t index) const {
  return {index < size() ? &(*value_)[index] : nullptr, fmt::format("{}[{}]", path_, index)};
}

std::vector<std::string> JsonNode::keys() const {
  if (!value_) return {};
  if (!value_->is_object()) refuse_for("a block in braces");
  std::vector<std::string> keys;
  for (const auto& item : value_->items()) keys.push_back(item.key());
  return keys;
}

std::size_t JsonNode::size() const {
  if (value_ && !value_->is_array()) refuse_for("a list");
  return value_ ? value_->size() : 0;
}

bool JsonNode::boolean() const {
  if (!value_ || !value_->is_boolean()) refuse_for("true or false");
  return value_->get<bool>();
}

double JsonNode::number(Range range) const {
  const double number = number_in(value_);
  if (!is_within(number, range)) refuse_for(describe("a number", range));
  return number;
}

std::int64_t JsonNode::integer(Range range) const {
  const double number = number_in(value_);
  if (!is_within(number, range) || std::fmod(number, 1) != 0) {
    refuse_for(describe("a whole number", range));
  }
  return value_->is_number() ? value_->get<std::int64_t>() : static_cast<std::int64_t>(number);
}

const std::string& JsonNode::text() const {
  if (!value_ || !value_->is_string()) refuse_for("text in quotes");
  return value_->get_ref<const std::string&>();
}

std::span<const std::uint8_t> JsonNode::binary() const {
  if (!value_ || !value_->is_binary()) refuse_for("binary data");
  return value_->get_binary();
}

std::size_t JsonNode::choice(std::span<const std::string_view> names) const {
  for (std::size_t i = 0; value_ && value_->is_string() && i < names.size(); ++i) {
    if (equal_in_any_case(text(), names[i])) return i;
  }
  refuse_for(fmt::format("{}", fmt::join(names, " or ")));
}

void JsonNode::refuse(std::string_view cause) const {
  fail("{}{}{}", path_, path_.empty() ? "" : ": ", cause);
}

void JsonNode::refuse_for(std::string_view wanted) const {
  refuse(fmt::format("is {}, but must be {}", value_ ? describe(*value_) : "missing", wanted));
}

}  // namespace hashlight
