#include "train/viewpoints.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace hashlight {

double distance_to_scene(const Camera& camera, const Scene& scene, const Framing& framing) {
  if (scene.subject_distance > 0) return scene.subject_distance * framing.scale;
  // A camera at the centre looks at something that is not.
  return std::max(length(framing.to_model(camera.pose.position) - 0.5), 0.25);
}

double distance_to_points(const Camera& camera, const Scene& scene) {
  constexpr std::size_t kFewestPoints = 500, kMostPoints = 100'000, kStrays = 3;
  if (scene.points.size() < kFewestPoints) return 0;
  std::array<double, kStrays + 1> nearest{};  // Squared, and in order.
  nearest.fill(HUGE_VAL);
  const std::size_t stride = scene.points.size() / kMostPoints + 1;
  for (std::size_t i = 0; i < scene.points.size(); i += stride) {
    const Vec3d offset = scene.points[i] - camera.pose.position;
    if (!(dot(offset, offset) < nearest.back())) continue;
    nearest.back() = dot(offset, offset);
    std::ranges::sort(nearest);
  }
  return std::sqrt(nearest.back());
}

Viewpoints Viewpoints::of(const Scene& scene, const Framing& framing) {
  double distances = 0;
  double focal_lengths = 0;
  int count = 0;
  for (const Frame& frame : scene.frames) {
    if (frame.split != Split::kTrain) continue;
    distances += distance_to_scene(frame.camera, scene, framing);
    focal_lengths += frame.camera.intrinsics.fx;
    ++count;
  }
  if (count == 0) return {};
  return {static_cast<float>(distances / count), static_cast<float>(focal_lengths / distances)};
}

}  // namespace hashlight
