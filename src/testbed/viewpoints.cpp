#include "testbed/viewpoints.h"

#include <algorithm>

namespace hashlight {

double distance_to_scene(const Camera& camera, const Framing& framing) {
  // A camera at the centre looks at something that is not.
  return std::max(length(framing.to_model(camera.pose.position) - 0.5), 0.25);
}

Viewpoints Viewpoints::of(const Scene& scene, const Framing& framing) {
  double distances = 0;
  double focal_lengths = 0;
  int count = 0;
  for (const Frame& frame : scene.frames) {
    if (frame.split != Split::kTrain) continue;
    distances += distance_to_scene(frame.camera, framing);
    focal_lengths += frame.camera.intrinsics.fx;
    ++count;
  }
  if (count == 0) return {};
  if (scene.subject_distance > 0) distances = count * scene.subject_distance * framing.scale;
  return {static_cast<float>(distances / count), static_cast<float>(focal_lengths / distances)};
}

}  // namespace hashlight
