#pragma once

#include "session/jobs/context.h"

namespace hashlight::job {

/// Measures what a frame of each held-out view costs, and its score under the same settings.
struct TimeFrames {
  std::shared_ptr<const Scene> test_cameras;  ///< Null takes the views from the model's scene.
  RenderOptions render = kFastRender;
  Vec3 background;

  std::string title() const { return "Timing frames"; }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
