// What the command line says along the way. It all goes to stderr, which leaves stdout to results.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "core/stopwatch.h"
#include "hashlight/progress.h"

namespace hashlight {

template <typename... Args>
void note(fmt::format_string<Args...> format, Args&&... args) {
  fmt::print(stderr, "{}\n", fmt::format(format, std::forward<Args>(args)...));
}

/// While one exists, a first Ctrl+C or SIGTERM makes the next listener throw rather than end the
/// program at once, so that half-written files are removed.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  /// Lets such a signal take its course.
  ~InterruptGuard();
};

/// Shows how far a task has come: as a bar on a terminal, which it wipes when it ends, and as a
/// line every few seconds in a log.
class Progress {
 public:
  explicit Progress(std::string task);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `share` runs from 0 to 1.
  void update(double share, std::string_view detail);
  /// Calls `update`, or throws after an interrupt. It must not outlive this object.
  OnProgress listener();
  /// Clears the bar away, so that something else can be printed.
  void wipe();

 private:
  std::string task_;
  bool on_terminal_;
  bool shown_ = false;
  Stopwatch since_shown_;
};

}  // namespace hashlight
