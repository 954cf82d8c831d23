#pragma once

#include <string>

namespace hashlight::testing {

/// Values as a little-endian binary file holds them.
template <typename... Values>
std::string packed(Values... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

}  // namespace hashlight::testing
