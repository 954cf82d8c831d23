#pragma once

#include <chrono>
#include <thread>

#include "core/stopwatch.h"

namespace hashlight::testing {

/// Waits for what another thread or process will do. The limit only ends a test that hangs.
template <typename Condition>
bool eventually(Condition condition) {
  constexpr double kPatienceSeconds = 60;
  const Stopwatch waited;
  while (!condition()) {
    if (waited.seconds() > kPatienceSeconds) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

}  // namespace hashlight::testing
