#include "session/jobs/find_level.h"

#include <algorithm>

#include "camera/world_frame.h"
#include "math/rotation.h"
#include "render/ground.h"

namespace hashlight::job {

/// It looks in the dataset's frame, so that the answer does not depend on an earlier one.
Answer FindLevel::run(const Context& context) const {
  const OpenModel& model = context.model;
  std::vector<Camera> views = model.photo_views();
  for (Camera& view : views) view = moved(view, inverse(model.frame().from_dataset));
  if (model.shows_splats() && views.size() == 1) {
    context.on_message(
        {Message::Kind::kWarning,
         "one view of splats may show the ground far off level; name their scene too"});
  }
  const Survey survey = Survey::of(model.engine(), views);
  const std::optional<Ground> found = find_ground(survey);
  const Ground ground = found ? *found : ground_by_cameras(survey);
  if (found) {
    const double tilt = std::acos(std::min(dot(ground.up, survey.up), 1.0)) / kRadiansPerDegree;
    context.tell(fmt::format("levelled on the ground, {:.1f} degrees from the cameras' up", tilt));
  } else {
    context.on_message({Message::Kind::kWarning,
                        "the photos show no floor or ground, so levelling uses the cameras' up"});
  }
  return with_scale(standing_on({}, ground.origin, ground.up), model.frame().from_dataset.scale);
}

}  // namespace hashlight::job
