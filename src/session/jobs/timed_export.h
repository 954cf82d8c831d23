#pragma once

#include <string>
#include <string_view>

#include "core/stopwatch.h"
#include "device/stage_timer.h"
#include "session/jobs/context.h"

namespace hashlight::job {

/// Times the making of one file by the stages that its progress tells of.
class TimedExport {
 public:
  explicit TimedExport(const Context& context) : context_(context) {}

  /// The job's own listener, through the clock. It must not outlive this object.
  OnProgress listener();
  /// Tells the user `what` was written, with the time and the memory that it took.
  void finish(std::string_view what, const std::filesystem::path& file);

 private:
  void enter(std::string_view stage);

  const Context& context_;
  StageTimer timer_;
  std::string stage_;
  Stopwatch since_start_, in_stage_;
};

}  // namespace hashlight::job
