#pragma once

#include "session/jobs/context.h"
#include "video/automatic_path.h"

namespace hashlight::job {

/// Answers with the camera path that suits the capture.
struct PlanPath {
  double aspect = 1;  ///< Of the video: its width over its height.

  std::string title() const { return "Planning a path"; }
  std::vector<Output> outputs(const OpenModel& /*model*/) const { return {}; }
  Answer run(const Context& context) const {
    return automatic_path(context.model.renderable(), context.model.photo_views(), aspect);
  }
};

}  // namespace hashlight::job
