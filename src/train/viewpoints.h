#pragma once

#include <span>
#include <vector>

#include "hashlight/scene.h"
#include "train/training_photo.h"

namespace hashlight {

/// How far off what a camera looks at is taken to be, in the model's units.
double distance_to_scene(const Camera& camera, const Scene& scene, const Framing& framing);

/// From each photo to the nearest `points` but for so many `strays`, in the model's frame. It is 0
/// if the points are too few to tell.
std::vector<float> distances_to_points(std::span<const TrainingPhoto> photos,
                                       std::span<const Vec3> points, int strays);

/// How the training cameras see the centre of the model, on average and in its units. Settings that
/// are stated against these suit a capture of any size.
struct Viewpoints {
  float distance = 1;
  float pixels_per_unit = 0;

  static Viewpoints of(const Scene& scene, const Framing& framing);
};

}  // namespace hashlight
