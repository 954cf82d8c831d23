#include "video/routes.h"

#include <algorithm>
#include <functional>

#include "math/quantile.h"
#include "math/rotation.h"

namespace hashlight {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;
constexpr int kLoopKeys = 16;
constexpr double kLoopSeconds = 8;
constexpr double kWidestOrbitGap = 75 * kRadiansPerDegree;
constexpr double kWidestSwing = 30 * kRadiansPerDegree, kHighestSwing = 8 * kRadiansPerDegree;

/// Where a camera is, seen from the point that it is aimed at.
struct Bearing {
  double azimuth = 0, elevation = 0, distance = 0;
};

/// Spherical coordinates about a gathering's aim, with an azimuth of 0 towards `front`.
class Globe {
 public:
  Globe(const Gathering& photos, Vec3d front)
      : aim_(photos.aim), axes_(rotation_with_z(photos.up, front)) {
    for (const Pose& pose : photos.poses) {
      const Vec3d at = transpose(axes_) * (pose.position - aim_);
      bearings.push_back(
          {std::atan2(-at.x, at.y), std::atan2(at.z, std::hypot(at.x, at.y)), length(at)});
    }
  }

  Pose pose_at(const Bearing& bearing) const {
    const double across = std::cos(bearing.elevation);
    const Vec3d back =
        axes_ * Vec3d{-across * std::sin(bearing.azimuth), across * std::cos(bearing.azimuth),
                      std::sin(bearing.elevation)};
    return {rotation_with_z(back, axes_.z), aim_ + back * bearing.distance};
  }

  /// The mean bearing of the photos within about `reach` of an azimuth.
  Bearing typical_at(double azimuth, double reach) const {
    Bearing sum;
    double weights = 0;
    for (const Bearing& photo : bearings) {
      const double off = std::remainder(photo.azimuth - azimuth, kFullTurn) / reach;
      const double weight = std::exp(-off * off / 2) + 1e-9;
      sum.elevation += weight * photo.elevation;
      sum.distance += weight * photo.distance;
      weights += weight;
    }
    return {azimuth, sum.elevation / weights, sum.distance / weights};
  }

  std::vector<Bearing> bearings;  ///< Of the photos.

 private:
  Vec3d aim_;
  Mat3d axes_;
};

Globe globe_from_first(const Gathering& photos) {
  return {photos, normalize(photos.poses.front().position - photos.aim)};
}

/// `pose_at` takes an angle from 0 to a full turn.
CameraPath closed_route(const std::function<Pose(double)>& pose_at) {
  CameraPath path{.loop = true, .closing_seconds = kLoopSeconds / kLoopKeys};
  for (int key = 0; key < kLoopKeys; ++key) {
    path.keys.push_back(
        {.pose = pose_at(kFullTurn * key / kLoopKeys), .time = kLoopSeconds * key / kLoopKeys});
  }
  return path;
}

/// How much the picture changes between two poses: the angle turned, in radians, together with
/// the way gone, as a share of `distance`.
double stride_between(const Pose& a, const Pose& b, double distance) {
  return std::hypot(length(a.position - b.position) / distance,
                    length(a.rotation.z - b.rotation.z));
}

}  // namespace

bool surrounds(const Gathering& photos) {
  std::vector<Bearing> bearings = globe_from_first(photos).bearings;
  std::ranges::sort(bearings, {}, &Bearing::azimuth);
  double last = bearings.back().azimuth - kFullTurn;
  for (const Bearing& bearing : bearings) {
    if (bearing.azimuth - last > kWidestOrbitGap) return false;
    last = bearing.azimuth;
  }
  return true;
}

CameraPath orbit_route(const Gathering& photos) {
  const Globe globe = globe_from_first(photos);
  return closed_route(
      [&](double angle) { return globe.pose_at(globe.typical_at(angle, kWidestOrbitGap / 2)); });
}

CameraPath sweep_route(const Gathering& photos) {
  Vec3d front = photos.poses.front().rotation.z * 1e-6;  // In case the others cancel.
  for (const Pose& pose : photos.poses) front += pose.rotation.z;
  front = normalize(front);
  // Azimuths say little near the poles, so photos from straight above get another up.
  const bool is_steep = std::abs(dot(front, photos.up)) > 0.9;
  const Globe globe(
      {photos.poses, photos.aim, is_steep ? photos.poses.front().rotation.y : photos.up}, front);

  struct Swing {
    double middle, reach;
  };
  const auto swing_of = [&](double Bearing::*angle, double margin, double most) {
    const double low = quantile(globe.bearings, margin, angle);
    const double high = quantile(globe.bearings, 1 - margin, angle);
    return Swing{(low + high) / 2, std::min((high - low) / 2, most)};
  };
  const Swing across = swing_of(&Bearing::azimuth, 0.15, kWidestSwing);
  const Swing upward = swing_of(&Bearing::elevation, 0.3, kHighestSwing);
  return closed_route([&](double angle) {
    Bearing bearing =
        globe.typical_at(across.middle + across.reach * std::sin(angle), across.reach + 1e-3);
    bearing.elevation = upward.middle + upward.reach * std::cos(angle);
    return globe.pose_at(bearing);
  });
}

std::span<const Pose> longest_walk(std::span<const Pose> poses, double distance) {
  constexpr double kLongestStride = 0.9;
  std::span<const Pose> longest;
  for (std::size_t first = 0, end = 1; end <= poses.size(); ++end) {
    if (end - first > longest.size()) longest = poses.subspan(first, end - first);
    if (end < poses.size() &&
        stride_between(poses[end - 1], poses[end], distance) > kLongestStride) {
      first = end;
    }
  }
  return longest;
}

CameraPath walk_route(std::span<const Pose> walk, Vec3d up, double distance) {
  constexpr double kStridesPerSecond = 0.4, kLongestWalkSeconds = 60;
  constexpr double kSmoothedStrides = 0.25;

  std::vector<double> along{0};
  for (std::size_t i = 1; i < walk.size(); ++i) {
    along.push_back(along.back() + stride_between(walk[i - 1], walk[i], distance));
  }
  const double reach = std::max(kSmoothedStrides, along.back() / std::ssize(walk));
  const auto smoothed_at = [&](double place) {
    Vec3d position, back, top;
    double weights = 0;
    for (std::size_t i = 0; i < walk.size(); ++i) {
      const double off = (along[i] - place) / reach, weight = std::exp(-off * off / 2);
      position += walk[i].position * weight;
      back += walk[i].rotation.z * weight;
      top += walk[i].rotation.y * weight;
      weights += weight;
    }
    back = normalize(back);
    const bool sees_horizon = std::abs(dot(back, up)) < 0.9;
    return Pose{rotation_with_z(back, sees_horizon ? up : normalize(top)), position / weights};
  };

  const double seconds =
      std::clamp(std::round(along.back() / kStridesPerSecond), kLoopSeconds, kLongestWalkSeconds);
  const int gaps = static_cast<int>(seconds);
  CameraPath path;
  for (int key = 0; key <= gaps; ++key) {
    path.keys.push_back({.pose = smoothed_at(along.back() * key / gaps), .time = 1.0 * key});
  }
  return path;
}

}  // namespace hashlight
