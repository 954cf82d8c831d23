#include "session/live/task_watch.h"

#include "core/fail.h"

namespace hashlight::live {

void TaskWatch::hear_at(std::string_view stage, double share, double now) {
  // An estimate from less would be far off.
  constexpr double kLeastSeconds = 1, kLeastShare = 0.03;
  if (cancelled_) fail("{}: cancelled", progress_.name);
  const auto plain = [](std::string_view text) { return text.substr(0, text.find(" (")); };
  const std::scoped_lock lock(mutex_);
  if (plain(stage) != plain(progress_.stage) || static_cast<float>(share) < progress_.share) {
    stage_start_ = now;
    first_share_ = share;
  }
  progress_.stage = stage;
  progress_.share = static_cast<float>(share);
  const double spent = now - stage_start_, done = share - first_share_;
  progress_.seconds_left.reset();
  if (spent >= kLeastSeconds && done >= kLeastShare && share < 1) {
    progress_.seconds_left = spent * (1 - share) / done;
  }
}

TaskProgress TaskWatch::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

}  // namespace hashlight::live
