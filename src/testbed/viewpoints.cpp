#include "testbed/viewpoints.h"

#include <algorithm>

namespace hashlight {

Viewpoints Viewpoints::of(const Scene& scene, const Framing& framing) {
  double distances = 0;
  double focal_lengths = 0;
  int count = 0;
  for (const Frame& frame : scene.frames) {
    if (frame.split != Split::kTrain) continue;
    // Cameras at the centre look at something that is not.
    distances += std::max(length(framing.to_model(frame.camera.pose.position) - 0.5), 0.25);
    focal_lengths += frame.camera.intrinsics.fx;
    ++count;
  }
  if (count == 0) return {};
  if (scene.subject_distance > 0) distances = count * scene.subject_distance * framing.scale;
  return {static_cast<float>(distances / count), static_cast<float>(focal_lengths / distances)};
}

}  // namespace hashlight
