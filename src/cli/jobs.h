// From the command line's flags to the session's jobs.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cli/options.h"
#include "session/job.h"

namespace hashlight {

/// The camera files that the flags name. Each is null if its flag is absent.
struct CameraFiles {
  std::shared_ptr<const Scene> test, screenshots;
};

/// What is to be done once the model is trained and saved, in order. The jobs are made before
/// training, so that their outputs can be checked; their camera paths are only fit for that.
std::vector<Job> jobs_from_flags(const Options& options, const OpenModel& model,
                                 const CameraFiles& cameras);

/// Puts the jobs' camera paths into the model's final frame, and plans the automatic one by the
/// surfaces that it has learnt.
void settle_camera_paths(std::span<Job> jobs, const Options& options, const OpenModel& model);

}  // namespace hashlight
