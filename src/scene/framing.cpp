#include "scene/framing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace hashlight {
namespace {

using Frames = std::span<const Frame>;

constexpr double kInstantNgpScale = 0.33;
/// In model units. It is where instant-ngp's scale puts the cameras of the Blender set.
constexpr double kCameraDistance = 1.33;
constexpr int kOpenSceneExtent = 16;
constexpr int kMaxExtent = 128;

/// The mean of `measure(pose)`.
template <typename Measure>
auto mean(Frames frames, Measure measure) {
  decltype(measure(Pose{})) sum{};
  for (const Frame& frame : frames) sum += measure(frame.camera.pose);
  return sum / static_cast<double>(frames.size());
}

template <typename Predicate>
double share(Frames frames, Predicate holds) {
  return static_cast<double>(std::ranges::count_if(frames, holds)) /
         static_cast<double>(frames.size());
}

Vec3d forward(const Pose& pose) { return -pose.rotation.z; }

double mean_distance(Frames frames, Vec3d point) {
  return mean(frames, [&](const Pose& pose) { return length(pose.position - point); });
}

/// The point nearest to all view axes in the least-squares sense, unless they are near parallel or
/// meet behind the cameras. It is solved for relative to `origin`, to keep far positions precise.
std::optional<Vec3d> point_of_convergence(Frames frames, Vec3d origin) {
  const auto across = [](const Pose& pose, Vec3d v) {
    const Vec3d axis = normalize(forward(pose));
    return v - axis * dot(axis, v);
  };
  const auto column = [&](Vec3d unit) {
    return mean(frames, [&](const Pose& pose) { return across(pose, unit); });
  };
  const Mat3d a{column({1, 0, 0}), column({0, 1, 0}), column({0, 0, 1})};
  const Vec3d b =
      mean(frames, [&](const Pose& pose) { return across(pose, pose.position - origin); });
  // For a narrow bundle of axes this is their mean squared angle: 1e-3 is about 2 degrees.
  const double determinant = dot(a.x, cross(a.y, a.z));
  if (determinant < 1e-3) return std::nullopt;

  const Mat3d adjugate = transpose(Mat3d{cross(a.y, a.z), cross(a.z, a.x), cross(a.x, a.y)});
  const Vec3d point = origin + adjugate * b / determinant;
  const auto faces_point = [&](const Frame& frame) {
    return dot(point - frame.camera.pose.position, forward(frame.camera.pose)) > 0;
  };
  return share(frames, faces_point) > 0.5 ? std::optional(point) : std::nullopt;
}

Framing around_subject(Frames frames, int extent) {
  const Vec3d centroid = mean(frames, [](const Pose& pose) { return pose.position; });
  const double spread = mean_distance(frames, centroid);
  // Cameras in one spot give no size; the dataset's unit is the only hint left.
  const bool one_spot = spread <= 1e-12 * (1 + length(centroid));
  // Without a subject, look ahead. Outward views cancel, which leaves the cameras' own centre.
  const Vec3d ahead = centroid + mean(frames, forward) * (2 * (one_spot ? 1 : spread));
  const Vec3d center = one_spot ? ahead : point_of_convergence(frames, centroid).value_or(ahead);
  const double scale = kCameraDistance / (one_spot ? 2 : mean_distance(frames, center));
  return instant_ngp_framing(scale, kModelCenter - center * scale, extent);
}

/// Whether the sphere around the model's cube reaches into the view as more than a speck.
bool sees_cube(const Camera& camera, const Framing& framing) {
  const Vec3d to_center = framing.to_dataset(kModelCenter) - camera.pose.position;
  const double sine = std::sqrt(0.75) * framing.extent / framing.scale / length(to_center);
  if (sine >= 1) return true;
  const Intrinsics& k = camera.intrinsics;
  const double half_view = std::atan(std::hypot(k.width / k.fx, k.height / k.fy) / 2);
  return sine > 0.05 &&
         dot(normalize(to_center), forward(camera.pose)) > std::cos(half_view + std::asin(sine));
}

int choose_extent(Frames frames, std::optional<double> stated, std::vector<std::string>& notes) {
  if (!stated) {
    // Cut-out photos show an object and nothing behind it.
    const bool cut_out = share(frames, [](const Frame& f) { return f.photo.has_alpha; }) > 0.5;
    return cut_out ? 1 : kOpenSceneExtent;
  }
  int extent = 1;
  while (extent < *stated && extent < kMaxExtent) extent *= 2;
  if (extent != *stated) {
    notes.push_back(fmt::format("aabb_scale {:g} is not a power of two from 1 to {}; using {}",
                                *stated, kMaxExtent, extent));
  }
  return extent;
}

/// The cameras' mean up, or an axis of the dataset if one is so close that it is surely meant.
Vec3d up_of_cameras(Frames frames) {
  const Vec3d sum = mean(frames, [](const Pose& pose) { return pose.rotation.y; });
  const Vec3d up = normalize(length(sum) > 0.01 ? sum : frames[0].camera.pose.rotation.y);
  for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
    if (std::abs(dot(up, axis)) > 0.99) return dot(up, axis) > 0 ? axis : -axis;
  }
  return up;
}

Framing place_cube(Frames frames, const StatedFraming& stated, std::vector<std::string>& notes) {
  const int extent = choose_extent(frames, stated.extent, notes);
  const bool placed = stated.scale || stated.offset;
  if (!placed && !stated.extent) return around_subject(frames, extent);

  const Framing framing = instant_ngp_framing(stated.scale.value_or(kInstantNgpScale),
                                              stated.offset.value_or(kModelCenter), extent);
  if (share(frames, [&](const Frame& f) { return sees_cube(f.camera, framing); }) > 0.25) {
    return framing;
  }
  if (placed) {
    notes.emplace_back(
        "most cameras miss the cube that scale, offset or aabb describe, so little can be "
        "learned; remove those keys to have it placed from the cameras");
    return framing;
  }
  notes.emplace_back("most cameras miss instant-ngp's default cube; placed it from the cameras");
  return around_subject(frames, extent);
}

}  // namespace

Framing instant_ngp_framing(double scale, Vec3d offset, int extent) {
  return {.rotation = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},
          .scale = scale,
          .offset = offset,
          .extent = extent};
}

Framing frame_scene(Frames training, const StatedFraming& stated, std::vector<std::string>& notes) {
  Framing framing = place_cube(training, stated, notes);
  const bool has_up = stated.up && std::isnormal(length(*stated.up));
  framing.up = has_up ? normalize(*stated.up) : up_of_cameras(training);
  return framing;
}

}  // namespace hashlight
