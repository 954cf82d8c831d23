#pragma once

#include <fmt/core.h>

#include <utility>

#include "hashlight/error.h"

namespace hashlight {

/// Throws an `Error`. By convention the message reads "file: cause; remedy".
template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace hashlight
