#pragma once

#include "session/jobs/context.h"

namespace hashlight::job {

/// Answers with the file.
struct SaveSnapshot {
  std::filesystem::path file;  ///< Empty takes an unused name in the working folder.
  bool with_optimizer = true;
  bool compact = false;  ///< Small and lossy, and never with optimizer state.

  bool discards() const { return file == "/dev/null"; }

  std::string title() const {
    return "Saving " + (file.empty() ? "the model" : file.filename().string());
  }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
