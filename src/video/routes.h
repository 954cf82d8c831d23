// The shapes of the automatic camera path. Each is fitted to the cameras of the photos, so that it
// stays among them. Their keys have poses and times, and nothing else.
#pragma once

#include <span>

#include "hashlight/camera_path.h"

namespace hashlight {

/// Photos that are all aimed at one point.
struct Gathering {
  std::span<const Pose> poses;  ///< At least one.
  Vec3d aim;
  Vec3d up;
};

/// Whether the photos leave no wide gap on the way around.
bool surrounds(const Gathering& photos);
/// Once around, from the first photo, at the height and the distance that the photos have there.
CameraPath orbit_route(const Gathering& photos);
/// A gentle oval in front of the subject, well inside the angles that the photos span.
CameraPath sweep_route(const Gathering& photos);

/// The longest stretch of `poses` in which each is a short step from the one before. The cameras
/// are typically `distance` from what they see.
std::span<const Pose> longest_walk(std::span<const Pose> poses, double distance);
/// Follows a walk at an even pace, without its jolts, and with a level horizon.
CameraPath walk_route(std::span<const Pose> walk, Vec3d up, double distance);

}  // namespace hashlight
