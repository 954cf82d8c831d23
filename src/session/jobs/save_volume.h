#pragma once

#include "session/jobs/context.h"

namespace hashlight::job {

/// Writes the model's density on a grid.
struct SaveVolume {
  std::filesystem::path file;
  int resolution = 256;

  /// The volume, or each numbered slice that it may have.
  std::vector<std::filesystem::path> files() const;

  std::string title() const { return writing_title(file); }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
