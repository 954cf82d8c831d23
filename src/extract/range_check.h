#pragma once

#include <string_view>

#include "core/fail.h"

namespace hashlight {

inline void check_within(std::string_view what, double value, double low, double high) {
  if (value >= low && value <= high) return;
  fail("cannot export: {} is {:g}; choose from {:g} to {:g}", what, value, low, high);
}

}  // namespace hashlight
