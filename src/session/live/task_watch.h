#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "core/stopwatch.h"

namespace hashlight::live {

struct TaskProgress {
  std::string name, stage;
  float share = 0;
  std::optional<double> seconds_left;  ///< Of this stage, once its pace is known.
};

/// Follows a task's progress for other threads, and lets them cancel it.
class TaskWatch {
 public:
  explicit TaskWatch(std::string name) : progress_{std::move(name)} {}

  /// For the task's listener. It throws once the task is cancelled. A count in brackets after the
  /// stage's name does not make it another stage.
  void hear(std::string_view stage, double share) { hear_at(stage, share, clock_.seconds()); }
  void hear_at(std::string_view stage, double share, double now);

  TaskProgress progress() const;
  void cancel() { cancelled_ = true; }
  bool is_cancelled() const { return cancelled_; }

 private:
  mutable std::mutex mutex_;
  TaskProgress progress_;
  Stopwatch clock_;
  double stage_start_ = 0, first_share_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace hashlight::live
