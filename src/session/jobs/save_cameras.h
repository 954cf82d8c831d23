#pragma once

#include "session/jobs/context.h"

namespace hashlight::job {

/// Writes the scene's cameras as training has refined them.
struct SaveCameras {
  std::filesystem::path file;

  std::string title() const { return writing_title(file); }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
