// Checked access to JSON that nobody vouches for, with errors that name the key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.h"

namespace hashlight {

/// The numbers that a key allows, both ends included.
struct Range {
  double min = -1e30, max = 1e30;
  bool powers_of_two = false;
};

/// A place in a document, which may hold nothing; null counts as nothing. An accessor that finds
/// the wrong thing throws "block.key: cause". The document must outlive the node.
class JsonNode {
 public:
  explicit JsonNode(const nlohmann::json& root) : JsonNode(&root, "") {}

  explicit operator bool() const { return value_ != nullptr; }
  const nlohmann::json& json() const;

  /// Anything inside nothing is nothing.
  JsonNode operator[](std::string_view key) const;
  JsonNode at(std::size_t index) const;
  std::vector<std::string> keys() const;
  /// A list's length; 0 for nothing.
  std::size_t size() const;

  bool boolean() const;
  double number(Range range = {}) const;
  std::int64_t integer(Range range) const;
  const std::string& text() const;
  std::span<const std::uint8_t> binary() const;
  /// The index of the name that the text equals, in any letter case.
  std::size_t choice(std::span<const std::string_view> names) const;
  std::size_t choice(std::initializer_list<std::string_view> names) const {
    return choice(std::span(names.begin(), names.size()));
  }

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  JsonNode(const nlohmann::json* value, std::string path);
  [[noreturn]] void refuse_for(std::string_view wanted) const;

  const nlohmann::json* value_;
  std::string path_;
};

/// Returns `action()`, and puts `source` in front of any error that it throws.
template <typename Action>
auto with_source(std::string_view source, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    fail("{}: {}", source, error.what());
  }
}

}  // namespace hashlight
