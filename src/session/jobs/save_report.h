#pragma once

#include "session/jobs/context.h"

namespace hashlight::job {

/// Writes, as JSON, the state of training and all that earlier jobs have measured.
struct SaveReport {
  std::filesystem::path file;

  std::string title() const { return writing_title(file); }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
