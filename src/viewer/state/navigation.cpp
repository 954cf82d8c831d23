#include "viewer/state/navigation.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "camera/world_frame.h"
#include "math/rotation.h"

namespace hashlight::viewer {
namespace {

constexpr double kRadiansPerHeight = std::numbers::pi;
constexpr double kZoomPerNotch = 1.1;
// Distances to the target, in sizes of the scene.
constexpr double kNearest = 1e-3, kNearestAtHome = 0.25, kFarthest = 1e3;
/// In this time, what is left of a glide shrinks by a factor of e.
constexpr double kGlideSeconds = 0.08;

/// The height of what a field of view covers, one unit ahead.
double span_of(double degrees) { return 2 * std::tan(degrees * kRadiansPerDegree / 2); }

}  // namespace

bool same_pose(const Pose& a, const Pose& b) {
  return a.position == b.position && a.rotation.x == b.rotation.x && a.rotation.z == b.rotation.z;
}

Navigation::Navigation(const Camera& home, const Framing& framing)
    : home_(home),
      middle_(framing.to_dataset({0.5, 0.5, 0.5})),
      up_(normalize(framing.up)),
      scene_size_(1 / framing.scale) {
  // In a capture that is upside down to its stated axis, drags would otherwise run backwards.
  if (dot(up_, home.pose.rotation.y) < -0.5) up_ = -up_;
  go_home();
  optics.focus_distance = static_cast<float>(distance_);
  shown_ = pose_;
}

void Navigation::turn(Vec2 drag) {
  constexpr double kPole = std::numbers::pi / 2;
  // From the inside, the scene keeps up with the pointer at a slower turn.
  const double rate = flying ? optics.field_of_view * kRadiansPerDegree * 1.5 : kRadiansPerHeight;
  level();
  rotate(up_, -drag.x * rate);
  const Mat3d& axes = pose_.rotation;
  const double elevation = std::atan2(dot(axes.z, up_), dot(axes.y, up_));
  const double wanted = std::clamp(elevation + drag.y * rate, -kPole, kPole);
  rotate(normalize(axes.x), elevation - wanted);
}

void Navigation::pan(Vec2 drag) {
  const Mat3d& axes = pose_.rotation;
  pose_.position +=
      (axes.y * drag.y - axes.x * drag.x) * (distance_ * span_of(optics.field_of_view));
}

void Navigation::zoom(float notches) {
  if (flying && optics.lens != LensModel::kOrthographic) return fly({0, 0, -notches}, 0.1);
  const Vec3d fixed = target();
  distance_ = std::clamp(distance_ * std::pow(kZoomPerNotch, -notches), kNearest * scene_size_,
                         kFarthest * scene_size_);
  pose_.position = fixed + pose_.rotation.z * distance_;
}

void Navigation::fly(Vec3d course, double seconds) {
  pose_.position +=
      Mat3d{pose_.rotation.x, up_, pose_.rotation.z} * course * (speed * scene_size_ * seconds);
}

void Navigation::aim_at(Vec3d point) {
  const Vec3d away = pose_.position - point;
  if (length(away) < kNearest * scene_size_) return;
  distance_ = length(away);
  if (optics.lens == LensModel::kOrthographic) {  // Turning would spoil a view along an axis.
    distance_ = std::max(dot(away, pose_.rotation.z), kNearest * scene_size_);
    pose_.position = point + pose_.rotation.z * distance_;
    return;
  }
  pose_.rotation = turn_between(pose_.rotation.z, away) * pose_.rotation;
  level();
}

void Navigation::focus_at(double distance) {
  optics.autofocus = false;
  optics.focus_distance = static_cast<float>(distance);
}

void Navigation::go_to(const Camera& photo) {
  place(photo.pose);
  const double degrees = field_of_view(photo.intrinsics);
  optics.field_of_view = std::clamp(static_cast<float>(degrees), kNarrowestView, 100.0F);
}

void Navigation::go_to(const Keyframe& key) {
  place(key.pose);
  shown_ = pose_;  // A path is previewed as it will be filmed.
  optics.field_of_view = static_cast<float>(key.field_of_view);
  optics.aperture = static_cast<float>(key.aperture);
  optics.focus_distance = static_cast<float>(key.focus_distance);
  if (key.focus_distance > kNearest * scene_size_) distance_ = key.focus_distance;
}

void Navigation::go_home() {
  go_to(home_);
  level();
}

void Navigation::look_from(Vec3d side) {
  const Vec3d fixed = target();
  const bool is_plan = std::abs(dot(side, up_)) > 0.99;
  pose_ = {rotation_with_z(side, is_plan ? Vec3d{0, 1, 0} : up_), fixed + side * distance_};
}

void Navigation::follow(const Similarity& move) {
  home_ = moved(home_, move);
  middle_ = move(middle_);
  up_ = move.rotation * up_;
  pose_ = moved(pose_, move);
  shown_ = moved(shown_, move);
  scene_size_ *= move.scale;
  distance_ *= move.scale;
  optics.aperture *= static_cast<float>(move.scale);
  optics.focus_distance *= static_cast<float>(move.scale);
}

void Navigation::set_up(Vec3d up) {
  up_ = normalize(up);
  level();
}

Keyframe Navigation::keyframe() const {
  return {pose_, optics.field_of_view, optics.aperture,
          optics.autofocus ? distance_ : optics.focus_distance};
}

void Navigation::glide(double seconds) {
  const double left = length(pose_.position - shown_.position) / distance_ +
                      length(pose_.rotation.z - shown_.rotation.z) +
                      length(pose_.rotation.x - shown_.rotation.x);
  const double kept = std::exp(-seconds / kGlideSeconds);
  if (left * kept < 1e-3) {
    shown_ = pose_;
    return;
  }
  const CameraPath way{{{.pose = pose_}, {.pose = shown_, .time = 1}}, PathCurve::kStraight};
  shown_ = way.at(kept).pose;
}

bool Navigation::gliding() const { return !same_pose(pose_, shown_); }

Camera Navigation::camera(int width, int height, LensModel lens) const {
  const Keyframe key{shown_, optics.field_of_view};
  if (lens != LensModel::kOrthographic) return camera_of(key, width, height, lens);
  // The plane of the target keeps its size.
  Camera camera = camera_of(key, width, height);
  Intrinsics& in = camera.intrinsics;
  in.fx = in.fy = static_cast<float>(in.fy / distance_);
  in.lens.model = lens;
  return camera;
}

void Navigation::place(const Pose& pose) {
  pose_ = pose;
  distance_ = std::max(dot(pose.position - middle_, pose.rotation.z), kNearestAtHome * scene_size_);
}

void Navigation::level() {
  Mat3d& axes = pose_.rotation;
  Vec3d right = cross(up_, axes.z);
  if (length(right) < 1e-3) return;  // Looking along the up axis, there is no horizon.
  right = normalize(right);
  axes = {right, cross(axes.z, right), axes.z};
}

void Navigation::rotate(Vec3d axis, double angle) {
  const Vec3d fixed = target();
  pose_.rotation = turn_about(axis, angle) * pose_.rotation;
  if (!flying) pose_.position = fixed + pose_.rotation.z * distance_;
}

}  // namespace hashlight::viewer
