#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "hashlight/error.h"

namespace hashlight::testing {

/// Succeeds if `action` throws an `Error` of one line that contains `text`.
template <typename Action>
::testing::AssertionResult fails_with(std::string_view text, Action action) {
  try {
    action();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const bool one_line = message.find('\n') == std::string_view::npos;
    if (one_line && message.find(text) != std::string_view::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "wanted \"" << text << "\" in one line: " << message;
  }
  return ::testing::AssertionFailure() << "no Error was thrown";
}

}  // namespace hashlight::testing
