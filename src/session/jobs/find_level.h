#pragma once

#include "session/jobs/context.h"

namespace hashlight::job {

/// Answers with the frame that has the ground at z = 0, +z up and the origin under the subject.
/// The scale stays as it is.
struct FindLevel {
  std::string title() const { return "Finding the ground"; }
  std::vector<Output> outputs(const OpenModel& /*model*/) const { return {}; }
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
