#include "train/viewpoints.h"

#include <algorithm>
#include <cmath>

#include "device/parallel.h"

namespace hashlight {

double distance_to_scene(const Camera& camera, const Scene& scene, const Framing& framing) {
  if (scene.subject_distance > 0) return scene.subject_distance * framing.scale;
  // A camera at the centre looks at something that is not.
  return std::max(length(framing.to_model(camera.pose.position) - 0.5), 0.25);
}

std::vector<float> distances_to_points(std::span<const TrainingPhoto> photos,
                                       std::span<const Vec3> points, int strays) {
  constexpr std::size_t kFewestPoints = 500, kMostPoints = 100'000, kMostPairs = 50'000'000;
  std::vector<float> distances(photos.size());
  if (points.size() < kFewestPoints || photos.empty()) return distances;
  const std::size_t most = std::clamp(kMostPairs / photos.size(), kFewestPoints, kMostPoints);
  parallel_for(photos.size(), 1, [&](std::size_t photo) {
    std::vector<float> nearest(strays + 1, HUGE_VALF);  // Squared, and in order.
    for (std::size_t i = 0; i < points.size(); i += divide_up(points.size(), most)) {
      const Vec3 offset = points[i] - photos[photo].camera.position;
      if (!(dot(offset, offset) < nearest.back())) continue;
      nearest.back() = dot(offset, offset);
      std::ranges::sort(nearest);
    }
    distances[photo] = std::sqrt(nearest.back());
  });
  return distances;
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
