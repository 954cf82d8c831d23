#pragma once

#include "hashlight/scene.h"

namespace hashlight {

/// How far off what a camera looks at is taken to be, in the model's units.
double distance_to_scene(const Camera& camera, const Scene& scene, const Framing& framing);

/// How far the scene's sparse points are from a camera, strays aside, in the dataset's units. It is
/// 0 if they are too few to stand for the surfaces.
double distance_to_points(const Camera& camera, const Scene& scene);

/// How the training cameras see the centre of the model, on average and in its units. Settings that
/// are stated against these suit a capture of any size.
struct Viewpoints {
  float distance = 1;
  float pixels_per_unit = 0;

  static Viewpoints of(const Scene& scene, const Framing& framing);
};

}  // namespace hashlight
