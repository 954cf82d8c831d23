// From the command line's flags to the session's jobs.
#pragma once

#include <memory>
#include <vector>

#include "cli/options.h"
#include "session/job.h"

namespace hashlight {

/// The camera files that the flags name. Each is null if its flag is absent.
struct CameraFiles {
  std::shared_ptr<const Scene> test, screenshots;
};

/// What is to be done once the model is trained and saved, in order.
std::vector<Job> jobs_from_flags(const Options& options, const OpenModel& model,
                                 const CameraFiles& cameras);

}  // namespace hashlight
