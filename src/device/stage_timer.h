#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "core/stopwatch.h"
#include "hashlight/device.h"

namespace hashlight {

/// Sums the time of named stages, on any processor.
class StageTimer {
 public:
  bool is_on() const { return on_; }
  /// Starting forgets earlier times.
  void set_on(bool on) {
    if (on) stages_.clear();
    on_ = on;
  }

  void add(std::string_view name, double seconds) {
    auto stage = std::ranges::find(stages_, name, &StageTime::name);
    if (stage == stages_.end()) stage = stages_.insert(stage, {std::string(name)});
    ++stage->calls;
    stage->seconds += seconds;
  }

  /// Runs `work` on the host, and times it while the timer is on.
  template <typename Work>
  void run(std::string_view name, const Work& work) {
    const Stopwatch stopwatch;
    work();
    if (on_) add(name, stopwatch.seconds());
  }

  /// In the order in which they first ran.
  const std::vector<StageTime>& stages() const { return stages_; }

 private:
  bool on_ = false;
  std::vector<StageTime> stages_;
};

}  // namespace hashlight
