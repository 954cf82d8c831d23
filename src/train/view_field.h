// A quantity that each photo has, such as its exposure, predicted for any view from the photos
// near it.
#pragma once

#include <vector>

#include "hashlight/vec.h"

namespace hashlight {

/// Inverse-distance weighting (Shepard, 1968) that falls back on zero far from all photos.
struct ViewField {
  struct Sample {
    Vec3 position, forward;  ///< Of the camera, in the model's frame.
    Vec3 value;
  };

  std::vector<Sample> samples;
  float unit = 1;   ///< A move of this length counts as much as a turn of one radian.
  float reach = 0;  ///< In radians. A photo this far away counts as much as the fallback.

  /// Takes the reach that best predicts each photo from the others. So values that follow the view
  /// are interpolated, and random ones are not.
  static ViewField fit(std::vector<Sample> samples, float unit);

  Vec3 at(Vec3 position, Vec3 forward) const;
};

}  // namespace hashlight
