#pragma once

#include <cstddef>
#include <deque>
#include <future>
#include <utility>

namespace hashlight {

/// Compresses and writes pictures on other threads while the next ones render.
class BackgroundWrites {
 public:
  /// Each pending write holds a picture of 16 bytes a pixel.
  explicit BackgroundWrites(std::size_t most_pending = 8) : most_pending_(most_pending) {}

  /// Starts `write(arguments...)` once there is room. Throws if an earlier write failed.
  template <typename Write, typename... Arguments>
  void start(Write write, Arguments&&... arguments) {
    finish_all_but(most_pending_ - 1);
    pending_.push_back(
        std::async(std::launch::async, write, std::forward<Arguments>(arguments)...));
  }

  /// Waits for all of them, and throws if one failed.
  void finish() { finish_all_but(0); }

 private:
  void finish_all_but(std::size_t count) {
    for (; pending_.size() > count; pending_.pop_front()) pending_.front().get();
  }

  std::size_t most_pending_;
  std::deque<std::future<void>> pending_;
};

}  // namespace hashlight
