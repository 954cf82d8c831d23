#pragma once

#include "session/jobs/context.h"

namespace hashlight::job {

/// Estimates the PSNR on each of the scene's photos, trained on or not, and answers with them.
struct ScorePhotos {
  Vec3 background;

  std::string title() const { return "Scoring the photos"; }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
