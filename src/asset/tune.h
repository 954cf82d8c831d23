#pragma once
#include <cstdlib>
namespace hashlight {
inline float tune(const char* name, float usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtof(text, nullptr) : usual;
}
}  // namespace hashlight
