#pragma once

#include "hashlight/scene.h"

namespace hashlight {

/// A camera that circles a target in front of it, in the dataset's frame. Drags are in heights of
/// the view, x right and y down, and the scene follows the pointer.
class Orbit {
 public:
  /// Starts at `home`, aimed at the point of its axis that is nearest the middle of the scene.
  Orbit(const Camera& home, const Framing& framing);

  /// Circles the scene's up axis and tilts, though never past looking straight up or down.
  void turn(Vec2 drag);
  void pan(Vec2 drag);
  /// Moves towards the target for positive notches of the wheel, without ever reaching it.
  void zoom(float notches);

  Vec3d target() const { return camera_.pose.position - camera_.pose.rotation.z * distance_; }
  /// A pinhole camera with the vertical field of view of `home`.
  Camera camera(int width, int height) const;

 private:
  void rotate_about_target(Vec3d axis, double angle);

  Camera camera_;
  Vec3d up_;
  double scene_size_;  ///< The side of the model's unit cube.
  double distance_;
};

}  // namespace hashlight
