#pragma once

#include <fmt/format.h>

#include <new>
#include <utility>

#include "hashlight/error.h"

namespace hashlight {

/// Throws an `Error`. By convention the message reads "file: cause; remedy".
template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// What to tell the user about any exception.
inline const char* explain(const std::exception& error) {
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return lacks_memory ? "out of memory; try --downscale or a smaller network" : error.what();
}

}  // namespace hashlight
