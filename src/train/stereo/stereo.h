// A quick multi-view stereo pass, from which training learns where surfaces are before their
// colours could tell it. It needs no sparse points, and reads only the training photos.
#pragma once

#include <span>
#include <vector>

#include "train/training_photo.h"

namespace hashlight {

struct StereoSetup {
  bool on_gpu = false;
  int most_photos = 0;       ///< Of more, an even sample is matched.
  float scene_distance = 1;  ///< How far the cameras typically are from what they see.
  Vec3 up;
};

struct DepthPriors {
  static constexpr Vec3 kUnseenSky{0.5F, 0.5F, 0.5F};

  std::vector<DepthPrior> tiles;
  int stride = 1;
  std::vector<Vec3> points;     ///< The matches, in the model's frame.
  Vec3 sky_color = kUnseenSky;  ///< The mean of the tiles that show sky.

  DepthPriorView view() const { return {tiles.empty() ? nullptr : tiles.data(), stride}; }
};

/// `photos` are whole, and in host memory. Lengths are in the model's units.
DepthPriors find_depth_priors(std::span<const TrainingPhoto> photos,
                              std::span<const Vec3> sparse_points, const StereoSetup& setup);

}  // namespace hashlight
