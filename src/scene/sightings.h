// What a capture tells about where its surfaces are.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hashlight/scene.h"

namespace hashlight {

/// Between which depths a camera sees its surfaces.
struct DepthRange {
  double nearest = 0, farthest = 0;
};

/// A point of a surface in one camera's view, and its distance from that camera.
struct Sighting {
  Vec3d point;
  double distance = 0;
};

/// At most `limit` items, evenly spread.
template <typename Item>
std::vector<const Item*> spread_sample(std::span<const Item> items, std::size_t limit) {
  std::vector<const Item*> sample;
  const std::size_t stride = (items.size() + limit - 1) / limit;
  for (std::size_t i = 0; i < items.size(); i += stride) sample.push_back(&items[i]);
  return sample;
}

/// `point` in the camera's own axes.
inline Vec3 seen_from(const Pose& pose, Vec3d point) {
  return (transpose(pose.rotation) * (point - pose.position)).as<float>();
}

/// Whether `point` is in the camera's picture, distortion aside.
bool in_view(const Camera& camera, Vec3d point);

/// A sample of bounded size, from the best source that there is: the frames' depth maps, the sparse
/// `points`, or `range`. It is empty if they say too little.
std::vector<Sighting> gather_sightings(std::span<const Frame> frames, std::span<const Vec3d> points,
                                       std::optional<DepthRange> range);

}  // namespace hashlight
