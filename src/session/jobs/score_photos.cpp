#include "session/jobs/score_photos.h"

#include "core/fail.h"
#include "core/stage.h"
#include "session/sparse_psnr.h"
#include "session/views.h"

namespace hashlight::job {

std::vector<Output> ScorePhotos::outputs(const OpenModel& model) const {
  if (model.scene() == nullptr) fail("{}: has no photos to score; open its scene", model.name());
  return {};
}

Answer ScorePhotos::run(const Context& context) const {
  const int rays = context.model.renderable().device().backend == "cuda" ? 1 << 14 : 1 << 11;
  const std::vector<Frame>& frames = context.model.scene()->frames;
  const Stage stage(context.progress, "rendering");
  PhotoScores scores;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    stage.reach(i, frames.size());
    if (frames[i].photo.bytes.empty()) continue;
    scores[frames[i].image] = sparse_psnr(context.model, view_of(frames[i]), rays, background);
  }
  return scores;
}

}  // namespace hashlight::job
