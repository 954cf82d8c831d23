// Long arrays in a note are their bytes in base64, which is a fraction of the size of a JSON list.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "core/base64.h"
#include "core/json_node.h"

namespace hashlight {

template <typename T>
std::string pack_array(const std::vector<T>& items) {
  return to_base64({reinterpret_cast<const std::uint8_t*>(items.data()), items.size() * sizeof(T)});
}

/// Any bytes must make a `T`. The caller checks the values.
template <typename T>
std::vector<T> unpack_array(const JsonNode& text) {
  const std::vector<std::uint8_t> bytes = from_base64(text.text());
  if (bytes.size() % sizeof(T) != 0) text.refuse("is cut short");
  std::vector<T> items(bytes.size() / sizeof(T));
  if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
  return items;
}

}  // namespace hashlight
