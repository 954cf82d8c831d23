#pragma once

#include <algorithm>
#include <cstdint>

namespace hashlight {

/// Sizes a kernel's launches by how long earlier ones took. A GPU that drives a display is reset if
/// one launch runs for a few seconds, and the desktop stutters well before that.
class LaunchPacer {
 public:
  /// A launch takes between `fewest` and `most` items, and the fewest until work has been timed.
  LaunchPacer(std::int64_t fewest, std::int64_t most) : fewest_(fewest), most_(most) {}

  std::int64_t items() const {
    if (seconds_per_item_ == 0) return fewest_;
    return static_cast<std::int64_t>(std::clamp(kLaunchSeconds / seconds_per_item_,
                                                static_cast<double>(fewest_),
                                                static_cast<double>(most_)));
  }

  /// Slow work counts at once and is forgotten gradually, so one empty frame does not mislead.
  void record(std::int64_t items, double seconds) {
    if (items < fewest_) return;  // Its time is mostly overhead.
    seconds_per_item_ = std::max(seconds / static_cast<double>(items), 0.75 * seconds_per_item_);
  }

 private:
  static constexpr double kLaunchSeconds = 0.1;

  std::int64_t fewest_, most_;
  double seconds_per_item_ = 0;
};

}  // namespace hashlight
