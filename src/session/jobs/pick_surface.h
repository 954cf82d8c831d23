#pragma once

#include "session/jobs/context.h"

namespace hashlight::job {

/// Answers with the point of the surface that a camera of one pixel sees, if it sees any.
struct PickSurface {
  Camera camera;

  std::string title() const { return {}; }
  std::vector<Output> outputs(const OpenModel& /*model*/) const { return {}; }
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
