#pragma once

#include "hashlight/camera_path.h"

namespace hashlight::viewer {

/// What the user sets about the lens. Lengths are in the user's frame.
struct Optics {
  LensModel lens = LensModel::kPinhole;  ///< Or `kOrthographic`, `kFisheye` or `kPanorama`.
  float field_of_view = 50;              ///< Vertical, in degrees.
  float aperture = 0;
  bool autofocus = true;  ///< On the target.
  float focus_distance = 1;
};

/// The user's camera and the target in front of it, in the user's frame. Drags are in heights
/// of the view, x right and y down, and the scene follows the pointer.
class Navigation {
 public:
  static constexpr float kNarrowestView = 5, kWidestView = 150;

  Navigation() = default;
  /// Starts level at `home`, aimed at the point of its axis that is nearest the scene's middle.
  Navigation(const Camera& home, const Framing& framing);

  /// Circles the target, or looks around if `flying`; never past straight up or down.
  void turn(Vec2 drag);
  void pan(Vec2 drag);
  /// Moves towards the target for positive notches of the wheel, without ever reaching it. If
  /// `flying`, the target moves along.
  void zoom(float notches);
  /// `course` is along the camera's right, the scene's up and the camera's back.
  void fly(Vec3d course, double seconds);
  /// Turns towards `point`, which becomes the target.
  void aim_at(Vec3d point);
  /// Ends the autofocus.
  void focus_at(double distance);
  void go_to(const Camera& photo);
  void go_to(const Keyframe& key);
  void go_home();
  /// Looks at the target from this side, a unit vector.
  void look_from(Vec3d side);
  /// The frame has changed by `move`. The camera goes on seeing the same.
  void follow(const Similarity& move);

  Vec3d up() const { return up_; }
  /// Also levels the horizon.
  void set_up(Vec3d up);
  const Pose& pose() const { return pose_; }
  Vec3d target() const { return pose_.position - pose_.rotation.z * distance_; }
  /// The side of the model's unit cube.
  double scene_size() const { return scene_size_; }
  Keyframe keyframe() const;

  /// Brings what is shown nearer to `pose` or, if `seconds` is infinite, there.
  void glide(double seconds);
  bool gliding() const;
  /// What is shown.
  Camera camera(int width, int height, LensModel lens) const;

  Optics optics;
  bool flying = false;
  float speed = 1;  ///< Of flight, in scene sizes a second.

 private:
  void place(const Pose& pose);
  void level();
  void rotate(Vec3d axis, double angle);

  Camera home_;
  Vec3d middle_, up_{0, 0, 1};
  double scene_size_ = 1;
  Pose pose_, shown_;
  double distance_ = 1;
};

bool same_pose(const Pose& a, const Pose& b);

}  // namespace hashlight::viewer
