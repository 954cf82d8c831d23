#include "hashlight/camera_path.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "core/fail.h"
#include "math/rotation.h"

namespace hashlight {
namespace {

/// All of a key but its time, as numbers that can be blended.
struct Channels {
  /// Where each quantity starts: rotation, position, field of view, aperture, focus.
  static constexpr std::array<std::size_t, 6> kStarts{0, 4, 7, 8, 9, 10};
  std::array<double, kStarts.back()> values{};

  static Channels of(const Keyframe& key) {
    const auto [x, y, z, w] = quaternion_parts(key.pose.rotation);
    const Vec3d at = key.pose.position;
    return {{x, y, z, w, at.x, at.y, at.z, key.field_of_view, key.aperture, key.focus_distance}};
  }

  Keyframe key(double time) const {
    const auto [x, y, z, w, px, py, pz, field_of_view, aperture, focus] = values;
    return {
        {rotation_from_parts({x, y, z, w}), {px, py, pz}}, field_of_view, aperture, focus, time};
  }

  /// The dot product of one quantity with the same of `other`.
  double product(std::size_t quantity, const Channels& other) const {
    double sum = 0;
    for (std::size_t i = kStarts[quantity]; i < kStarts[quantity + 1]; ++i) {
      sum += values[i] * other.values[i];
    }
    return sum;
  }

  void scale(std::size_t quantity, double factor) {
    for (std::size_t i = kStarts[quantity]; i < kStarts[quantity + 1]; ++i) values[i] *= factor;
  }

  /// A quaternion and its negative are one rotation. Blending the nearer takes the short way round.
  Channels near(const Channels& other) const {
    Channels result = *this;
    if (product(0, other) < 0) result.scale(0, -1);
    return result;
  }

  friend Channels operator*(Channels a, double factor) {
    for (double& value : a.values) value *= factor;
    return a;
  }
  friend Channels operator+(Channels a, const Channels& b) {
    for (std::size_t i = 0; i < a.values.size(); ++i) a.values[i] += b.values[i];
    return a;
  }
};

/// A path's keys by any number: those beyond the ends wrap in a loop, and else clamp.
struct KeySequence {
  const CameraPath& path;

  int count() const { return static_cast<int>(path.keys.size()); }
  int index(int number) const {
    return path.loop ? (number % count() + count()) % count() : std::clamp(number, 0, count() - 1);
  }
  Channels at(int number) const { return Channels::of(path.keys[index(number)]); }

  /// From a key to the next; never 0.
  double seconds_after(int number) const {
    const int i = index(number);
    return std::max(
        1e-9, i + 1 < count() ? path.keys[i + 1].time - path.keys[i].time : path.closing_seconds);
  }
};

Channels weighted_sum(const KeySequence& keys, int first, std::initializer_list<double> weights) {
  Channels sum;
  for (const double weight : weights) sum = sum + keys.at(first++).near(sum) * weight;
  return sum;
}

/// The rate of change at a key whose channels are `here`: that of a parabola through it and its
/// neighbours, but slow enough not to overshoot them (Fritsch and Carlson). So the camera stands
/// still between equal keys, and a field of view stays within those of the keys.
Channels velocity_at(const KeySequence& keys, int number, const Channels& here) {
  const double before = keys.seconds_after(number - 1), after = keys.seconds_after(number);
  const Channels in = (here + keys.at(number - 1).near(here) * -1) * (1 / before);
  const Channels out = (keys.at(number + 1).near(here) + here * -1) * (1 / after);
  if (!keys.path.loop && number == 0) return out;
  if (!keys.path.loop && number == keys.count() - 1) return in;

  Channels velocity = (in * after + out * before) * (1 / (before + after));
  for (std::size_t quantity = 0; quantity + 1 < Channels::kStarts.size(); ++quantity) {
    const auto speed = [&](const Channels& of) { return std::sqrt(of.product(quantity, of)); };
    const bool is_scalar = Channels::kStarts[quantity + 1] == Channels::kStarts[quantity] + 1;
    const bool turns_back = is_scalar && in.product(quantity, out) < 0;
    const double limit = turns_back ? 0 : 3 * std::min(speed(in), speed(out));
    if (speed(velocity) > limit) velocity.scale(quantity, limit / speed(velocity));
  }
  return velocity;
}

/// A cubic Hermite spline.
Channels through_keys(const KeySequence& keys, int number, double t) {
  const Channels from = keys.at(number), to = keys.at(number + 1).near(from);
  const double seconds = keys.seconds_after(number), rest = 1 - t, eased = t * t * (3 - 2 * t);
  return from * (1 - eased) + to * eased +
         velocity_at(keys, number, from) * (seconds * t * rest * rest) +
         velocity_at(keys, number + 1, to) * (-seconds * t * t * rest);
}

/// At the share `t` of the way from a key to the next.
Channels between_keys(const KeySequence& keys, int number, double t) {
  const double rest = 1 - t;
  const auto cubic = [](double s) { return (4 - s * s * (6 - 3 * s)) / 6; };
  switch (keys.path.curve) {
    case PathCurve::kJumps:
      return keys.at(t < 0.5 ? number : number + 1);
    case PathCurve::kStraight:
      return weighted_sum(keys, number, {rest, t});
    case PathCurve::kQuadratic:
      return weighted_sum(keys, number - 1, {rest * rest / 2, 0.5 + t * rest, t * t / 2});
    case PathCurve::kCubic:
      return weighted_sum(keys, number - 1,
                          {rest * rest * rest / 6, cubic(t), cubic(rest), t * t * t / 6});
    default:
      return through_keys(keys, number, t);
  }
}

}  // namespace

double CameraPath::seconds() const {
  return keys.empty() ? 0 : keys.back().time - keys.front().time + (loop ? closing_seconds : 0);
}

Keyframe CameraPath::at(double time) const {
  if (keys.empty()) fail("the camera path has no keys; add one");
  const KeySequence sequence{*this};
  if (keys.size() == 1 || !(seconds() > 0)) return sequence.at(0).key(time);

  const double start = keys.front().time;
  const double laps = loop ? std::floor((time - start) / seconds()) : 0;
  const double within = std::clamp(time - laps * seconds(), start, start + seconds());
  const auto passed = std::ranges::upper_bound(keys, within, {}, &Keyframe::time) - keys.begin();
  const int number = std::clamp(static_cast<int>(passed) - 1, 0, sequence.count() - (loop ? 1 : 2));
  const double share = (within - keys[number].time) / sequence.seconds_after(number);
  return between_keys(sequence, number, std::clamp(share, 0.0, 1.0)).key(time);
}

void CameraPath::stretch_to(double new_seconds) {
  if (!(seconds() > 0)) return;
  const double factor = new_seconds / seconds(), start = keys.front().time;
  for (Keyframe& key : keys) key.time = start + (key.time - start) * factor;
  closing_seconds *= factor;
}

Camera camera_of(const Keyframe& key, int width, int height, LensModel lens) {
  constexpr double kWidestPinhole = 179;
  double fy =
      height / (2 * std::tan(std::min(key.field_of_view, kWidestPinhole) * kRadiansPerDegree / 2));
  if (lens == LensModel::kFisheye) fy = height / (key.field_of_view * kRadiansPerDegree);
  if (lens == LensModel::kPanorama) fy = height / std::numbers::pi;
  const double fx = lens == LensModel::kPanorama ? width / (2 * std::numbers::pi) : fy;
  return {{width, height, static_cast<float>(fx), static_cast<float>(fy),
           static_cast<float>(width) / 2, static_cast<float>(height) / 2, Lens{.model = lens}},
          key.pose};
}

CameraPath orbit_path(const Keyframe& start, Vec3d center, Vec3d up, double seconds) {
  constexpr int kKeys = 12;  // The curve then stays within 0.2% of the circle.
  CameraPath path{.loop = true, .closing_seconds = seconds / kKeys};
  for (int i = 0; i < kKeys; ++i) {
    const Mat3d turn = turn_about(normalize(up), 2 * std::numbers::pi * i / kKeys);
    Keyframe& key = path.keys.emplace_back(start);
    key.pose = {turn * start.pose.rotation, center + turn * (start.pose.position - center)};
    key.time = seconds * i / kKeys;
  }
  return path;
}

}  // namespace hashlight
