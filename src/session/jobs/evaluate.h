#pragma once

#include "session/jobs/context.h"

namespace hashlight::job {

/// Scores the model on the held-out views, if there are any, and answers with the mean.
struct Evaluate {
  std::shared_ptr<const Scene> test_cameras;  ///< Null takes the views from the model's scene.
  RenderOptions render = kCarefulRender;
  Vec3 background;
  std::filesystem::path
      screenshot_folder;  ///< If given, the scored pictures are kept there as PNG.

  std::string title() const { return "Scoring"; }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
