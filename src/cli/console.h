// What the command line says along the way, and the signals that it hears. Only results go to
// stdout.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <string_view>

#include "core/stopwatch.h"
#include "hashlight/progress.h"
#include "hashlight/trainable.h"
#include "session/message.h"

namespace hashlight {

/// Prints it, after clearing any progress bar away.
void show_message(const Message& message);

template <typename... Args>
void note(fmt::format_string<Args...> format, Args&&... args) {
  show_message({Message::Kind::kNote, fmt::format(format, std::forward<Args>(args)...)});
}

/// Makes a closed pipe, a closed stream or a limit on file size into a write that fails, which the
/// program survives. Call it before any file is opened.
void survive_failed_writes();

/// While one exists, Ctrl+C, SIGTERM or a closed terminal makes the next listener throw rather than
/// end the program at once, so that work is saved, other programs end and half-written files go. A
/// second signal, a moment later, does end it.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

/// Whether a guard has held back a signal.
bool was_interrupted();
/// Throws if so.
void stop_if_interrupted();
/// Ends the program by that signal, if there is one, so that a script around it stops too.
void obey_interrupt();

/// The detail of the progress of training.
std::string describe_training(const TrainingStats& stats);

using ProgressRelay =
    std::function<void(const std::string& task, std::string_view detail, double share)>;
/// From now on it hears each update of any `Progress`. An empty one ends that.
void relay_progress(ProgressRelay relay);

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

 private:
  std::string task_;
  bool on_terminal_;
  Stopwatch since_shown_;
};

}  // namespace hashlight
