#include "viewer/navigation.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "hashlight/evaluation.h"

namespace hashlight {
namespace {

constexpr double kRadiansPerHeight = std::numbers::pi;
constexpr double kZoomPerNotch = 1.1;
// Distances to the target, in sizes of the scene.
constexpr double kNearest = 1e-3, kNearestAtHome = 0.25, kFarthest = 1e3;

/// Rodrigues' formula, for a unit `axis`.
Mat3d rotation_about(Vec3d axis, double angle) {
  const auto turned = [&](Vec3d v) {
    const Vec3d along = axis * dot(axis, v);
    return along + (v - along) * std::cos(angle) + cross(axis, v) * std::sin(angle);
  };
  return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})};
}

}  // namespace

Orbit::Orbit(const Camera& home, const Framing& framing)
    : camera_(home), up_(normalize(framing.up)), scene_size_(1 / framing.scale) {
  const Vec3d middle = framing.to_dataset({0.5, 0.5, 0.5});
  distance_ = std::max(dot(home.pose.position - middle, home.pose.rotation.z),
                       kNearestAtHome * scene_size_);
  // In a capture that is upside down to its stated axis, drags would otherwise run backwards.
  if (dot(up_, home.pose.rotation.y) < 0) up_ = -up_;
}

void Orbit::turn(Vec2 drag) {
  constexpr double kPole = std::numbers::pi / 2;
  rotate_about_target(up_, -drag.x * kRadiansPerHeight);
  const Mat3d& axes = camera_.pose.rotation;
  const double elevation = std::atan2(dot(axes.z, up_), dot(axes.y, up_));
  const double wanted = std::clamp(elevation + drag.y * kRadiansPerHeight, -kPole, kPole);
  rotate_about_target(normalize(axes.x), elevation - wanted);
}

void Orbit::pan(Vec2 drag) {
  const Mat3d& axes = camera_.pose.rotation;
  const double height_at_target = distance_ * camera_.intrinsics.height / camera_.intrinsics.fy;
  camera_.pose.position += (axes.y * drag.y - axes.x * drag.x) * height_at_target;
}

void Orbit::zoom(float notches) {
  const Vec3d fixed = target();
  distance_ = std::clamp(distance_ * std::pow(kZoomPerNotch, -notches), kNearest * scene_size_,
                         kFarthest * scene_size_);
  camera_.pose.position = fixed + camera_.pose.rotation.z * distance_;
}

Camera Orbit::camera(int width, int height) const { return pinhole_view(camera_, width, height); }

void Orbit::rotate_about_target(Vec3d axis, double angle) {
  const Vec3d fixed = target();
  camera_.pose.rotation = rotation_about(axis, angle) * camera_.pose.rotation;
  camera_.pose.position = fixed + camera_.pose.rotation.z * distance_;
}

}  // namespace hashlight
