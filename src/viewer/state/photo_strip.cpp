#include "viewer/state/photo_strip.h"

#include <algorithm>

#include "viewer/state/controls.h"

namespace hashlight::viewer {

int PhotoStrip::count(ReviewedPhoto::State state) const {
  return static_cast<int>(std::ranges::count(photos, state, &ReviewedPhoto::state));
}

void toggle_photo_strip(Controls& controls) {
  controls.strip.is_shown = !controls.strip.is_shown;
  if (controls.strip.is_shown) score_photos(controls);
}

void score_photos(Controls& controls) {
  if (controls.work.scene() != nullptr) controls.work.start(job::ScorePhotos{controls.background});
}

void untick_badly_fitting_photos(Controls& controls) {
  for (const ReviewedPhoto& photo : controls.strip.photos) {
    if (photo.state == ReviewedPhoto::State::kFitsBadly) controls.strip.unticked.insert(photo.name);
  }
}

void apply_photo_choice(Controls& controls) {
  const ModelSummary& model = controls.work.model();
  controls.work.send(
      command::Open{{model.setup.scene->source},
                    model.photo_source ? model.photo_source->options : controls.scene_options,
                    command::Train{controls.work.status().training, controls.splats.budget()},
                    controls.strip.unticked});
}

}  // namespace hashlight::viewer
