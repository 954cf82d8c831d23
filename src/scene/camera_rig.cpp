#include "scene/camera_rig.h"

#include <cmath>

#include "math/matrix.h"

namespace hashlight {
namespace {

/// The mean of `measure(pose)`.
template <typename Measure>
auto mean_of(std::span<const Frame> frames, Measure measure) {
  decltype(measure(Pose{})) sum{};
  for (const Frame& frame : frames) sum += measure(frame.camera.pose);
  return sum / static_cast<double>(frames.size());
}

/// The mean of the linear maps `map(pose, vector)`.
template <typename Map>
Mat3d mean_matrix(std::span<const Frame> frames, Map map) {
  const auto column = [&](Vec3d unit) {
    return mean_of(frames, [&](const Pose& pose) { return map(pose, unit); });
  };
  return {column({1, 0, 0}), column({0, 1, 0}), column({0, 0, 1})};
}

Vec3d forward(const Pose& pose) { return -pose.rotation.z; }

/// People tilt a camera but hold it level. If the cameras' x axes fan out in one plane, this is its
/// normal on the side of `guess`.
std::optional<Vec3d> normal_of_horizons(std::span<const Frame> frames, Vec3d guess) {
  const Mat3d scatter = mean_matrix(
      frames, [](const Pose& pose, Vec3d v) { return pose.rotation.x * dot(pose.rotation.x, v); });
  const auto [values, vectors] = eigensystem(scatter);
  // With eigenvalues a ≥ b ≫ c, the fan is nearly ab, and the determinant over it nearly c.
  const double fan = values.x * values.y + values.y * values.z + values.z * values.x;
  if (fan < 0.04 || determinant(scatter) / fan > 0.005) return std::nullopt;  // 12° and 4°.
  const Vec3d normal = dot(vectors.x, guess) < 0 ? -vectors.x : vectors.x;
  return dot(normal, guess) > 0.25 ? std::optional(normal) : std::nullopt;
}

}  // namespace

Vec3d CameraRig::centroid() const {
  return mean_of(frames_, [](const Pose& pose) { return pose.position; });
}

double CameraRig::mean_distance(Vec3d point) const {
  return mean_of(frames_, [&](const Pose& pose) { return length(pose.position - point); });
}

Vec3d CameraRig::mean_forward() const { return mean_of(frames_, forward); }

bool CameraRig::in_one_spot() const {
  return mean_distance(centroid()) <= 1e-12 * (1 + length(centroid()));
}

std::optional<Vec3d> CameraRig::point_of_convergence() const {
  if (in_one_spot()) return std::nullopt;
  const auto across = [](const Pose& pose, Vec3d v) {
    const Vec3d axis = normalize(forward(pose));
    return v - axis * dot(axis, v);
  };
  const Mat3d a = mean_matrix(frames_, across);
  // For a narrow bundle of axes this is their mean squared angle: 1e-3 is about 2 degrees.
  if (determinant(a) < 1e-3) return std::nullopt;

  // Solving relative to the centroid keeps far positions precise.
  const Vec3d origin = centroid();
  const Vec3d b =
      mean_of(frames_, [&](const Pose& pose) { return across(pose, pose.position - origin); });
  const Vec3d point = origin + solve(a, b);
  const auto faces_point = [&](const Frame& frame) {
    return dot(point - frame.camera.pose.position, forward(frame.camera.pose)) > 0;
  };
  return share(faces_point) > 0.5 ? std::optional(point) : std::nullopt;
}

Vec3d CameraRig::mean_up() const {
  Vec3d guess = mean_of(frames_, [](const Pose& pose) { return pose.rotation.y; });
  if (length(guess) < 0.5 && length(mean_forward()) > 0.9) {
    guess = -mean_forward();  // Only a camera that looks down turns about its axis so freely.
  }
  return normalize(length(guess) > 0.01 ? guess : frames_[0].camera.pose.rotation.y);
}

Vec3d CameraRig::likely_up() const {
  return normal_of_horizons(frames_, mean_up()).value_or(mean_up());
}

Vec3d CameraRig::up() const {
  for (const Vec3d up : {mean_up(), likely_up()}) {
    for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
      if (std::abs(dot(up, axis)) > 0.99) return dot(up, axis) > 0 ? axis : -axis;
    }
  }
  return likely_up();
}

}  // namespace hashlight
