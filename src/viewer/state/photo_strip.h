// The strip of photos: how well each fits, and which of them training is to leave out.
#pragma once

#include <vector>

#include "session/left_out.h"
#include "session/photo_review.h"

namespace hashlight::viewer {

class Controls;

struct PhotoStrip {
  bool is_shown = false;
  job::PhotoScores scores;
  std::vector<ReviewedPhoto> photos;  ///< Of the scene and `scores`.
  PhotoNames unticked;                ///< They are left out once that is applied.

  void review(const Scene* scene) {
    photos = scene != nullptr ? review_photos(*scene, scores) : std::vector<ReviewedPhoto>{};
  }
  int count(ReviewedPhoto::State state) const;
};

void toggle_photo_strip(Controls& controls);
void score_photos(Controls& controls);
void untick_badly_fitting_photos(Controls& controls);
/// Reads the photos again, without those that are unticked. The model keeps its training.
void apply_photo_choice(Controls& controls);

}  // namespace hashlight::viewer
