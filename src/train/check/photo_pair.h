// Whether two photos agree with a guess at their poses: corners of the first are sought along their
// epipolar lines in the second. Nothing here depends on the scene's size.
#pragma once

#include <vector>

#include "hashlight/scene.h"
#include "train/stereo/sweep.h"

namespace hashlight {

/// Where a corner looks most alike in the second photo.
struct CornerMatch {
  Vec2 place;          ///< In the first photo, as shares of its sides.
  float score = -1;    ///< The normalised cross-correlation.
  float parallax = 0;  ///< From where a point at infinity would be, in pixels of the small copy.
  double depth = 0;    ///< As in a `DepthMap`.

  bool is_good() const { return score > 0.85F; }
};

/// Small grey copies of two photos, and corners in the first.
class PhotoPair {
 public:
  /// Whether the frame's photo is large enough, and its lens shows parallax.
  static bool can_use(const Frame& frame);

  PhotoPair(const Frame& first, const Frame& second);

  /// One for each corner, if the photos were taken from these poses. Plain photos have none.
  std::vector<CornerMatch> match(const Pose& first, const Pose& second) const;

 private:
  StereoView add_view(const Frame& frame);
  /// `second` is in the frame of the first camera, and 1 or 0 away from it.
  CornerMatch seek(Vec2 corner, const StereoView& second) const;

  std::vector<float> pixels_;
  StereoView first_, second_;
  std::vector<Vec2> corners_;
};

}  // namespace hashlight
