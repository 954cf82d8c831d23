#include "session/jobs/timed_export.h"

#include <fmt/format.h>

#include "core/host_memory.h"

namespace hashlight::job {

OnProgress TimedExport::listener() {
  return [this](std::string_view stage, double share) {
    enter(stage);
    context_.progress(stage, share);
  };
}

void TimedExport::finish(std::string_view what, const std::filesystem::path& file) {
  enter("");
  const double device_mib = context_.model.peak_device_mib();
  context_.tell(
      fmt::format("wrote {} to {} in {:.2f} s; peak host memory {:.0f} MiB{}", what, file.string(),
                  since_start_.seconds(), host_memory_use().peak_mib,
                  device_mib > 0 ? fmt::format(", device memory {:.0f} MiB", device_mib) : ""));
  if (context_.profile) context_.tell(profile_table("file", {timer_.stages(), 1}));
}

void TimedExport::enter(std::string_view stage) {
  if (stage == stage_) return;
  if (!stage_.empty()) timer_.add(stage_, in_stage_.seconds());
  stage_ = stage;
  in_stage_ = {};
}

}  // namespace hashlight::job
