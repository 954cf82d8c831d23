#pragma once

#include "hashlight/video.h"
#include "session/jobs/context.h"

namespace hashlight::job {

/// Films the model along a path.
struct SaveVideo {
  std::filesystem::path file;  ///< Empty takes an unused name in the working folder.
  CameraPath path;
  VideoOptions options;  ///< Its `progress` is not used.

  /// The video, or each of its numbered frames.
  std::vector<std::filesystem::path> files() const;

  std::string title() const { return writing_title(file.empty() ? "a video" : file); }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
