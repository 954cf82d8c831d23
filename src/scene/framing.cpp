#include "scene/framing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "math/quantile.h"
#include "scene/camera_rig.h"
#include "scene/silhouettes.h"

namespace hashlight {
namespace {

using Sightings = std::vector<Sighting>;

constexpr double kInstantNgpScale = 0.33;
/// In model units. It is where instant-ngp's scale puts the cameras of the Blender set.
constexpr double kCameraDistance = 1.33;
/// In model units. Nearer than about this, steps along a ray no longer shrink with its pixel.
constexpr double kLeastSubjectDistance = 0.5;
constexpr int kOpenSceneExtent = 32;
constexpr int kMaxExtent = 128;

/// What the unit cube is to hold.
struct Subject {
  Vec3d center;
  double scale = 1;
  double distance = 0;  ///< As `Scene::subject_distance`.

  Framing framing(int extent) const {
    return instant_ngp_framing(scale, kModelCenter - center * scale, extent);
  }
};

/// The side of the smallest cube around the origin that holds `point`.
double side_to_hold(Vec3d point) {
  return 2 * std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)});
}

double side_to_hold(const Sightings& sightings, double share, Vec3d center) {
  return quantile(sightings, share,
                  [&](const Sighting& sighting) { return side_to_hold(sighting.point - center); });
}

int extent_to_hold(double side) {
  int extent = 1;
  while (extent < side && extent < kMaxExtent) extent *= 2;
  return extent;
}

Subject seen_from_around(const CameraRig& rig, Vec3d center) {
  return {center, kCameraDistance / rig.mean_distance(center)};
}

/// Whether the cameras really look at where their axes meet. Those of a room or a survey meet too,
/// but in the air or under the ground.
bool is_orbited(const CameraRig& rig, Vec3d point, const Sightings& sightings) {
  if (sightings.empty()) return true;
  const double distance = rig.mean_distance(point);
  return rig.share([&](const Frame& frame) { return in_view(frame.camera, point); }) > 0.5 &&
         distance > 0.6 * quantile(sightings, 0.1, &Sighting::distance) &&
         distance < 1.5 * quantile(sightings, 0.5, &Sighting::distance);
}

/// For rooms, facades and land: the bulk of the surfaces goes into the unit cube, as far as that
/// keeps them at a good distance from the cameras.
Subject among_surfaces(const Sightings& sightings) {
  const auto middle = [&](double Vec3d::*axis) {
    const auto along = [&](const Sighting& sighting) { return sighting.point.*axis; };
    // A median would jump to one of two facing walls.
    return (quantile(sightings, 0.15, along) + quantile(sightings, 0.85, along)) / 2;
  };
  const Vec3d center{middle(&Vec3d::x), middle(&Vec3d::y), middle(&Vec3d::z)};
  // The nearer surfaces are those that the photos show in most detail.
  const double distance = quantile(sightings, 0.3, &Sighting::distance);
  const double scale = std::clamp(1 / side_to_hold(sightings, 0.7, center),
                                  kLeastSubjectDistance / distance, kCameraDistance / distance);
  return {center, scale, distance};
}

/// Outward views cancel, which leaves the cameras' own centre.
Subject ahead_of_cameras(const CameraRig& rig) {
  // Cameras in one spot give no size; the dataset's unit is the only hint left.
  if (rig.in_one_spot()) return {rig.centroid() + rig.mean_forward() * 2, kCameraDistance / 2};
  const double spread = rig.mean_distance(rig.centroid());
  return seen_from_around(rig, rig.centroid() + rig.mean_forward() * (2 * spread));
}

Subject find_subject(const CameraRig& rig, const Sightings& sightings) {
  const std::optional<Vec3d> focus = rig.point_of_convergence();
  if (focus && is_orbited(rig, *focus, sightings)) return seen_from_around(rig, *focus);
  return sightings.empty() ? ahead_of_cameras(rig) : among_surfaces(sightings);
}

/// Cut-out photos show an object and nothing behind it.
bool is_mostly_cut_out(const CameraRig& rig) {
  return rig.share([](const Frame& frame) { return frame.photo.has_alpha; }) > 0.5;
}

/// `subject`, moved and resized if the unit cube would cut `object` or be mostly empty.
Subject holding(const Subject& subject, const CropBox& object) {
  const Vec3d off_center = object.center - subject.center;
  const double needed = std::max(side_to_hold(off_center + object.size / 2),
                                 side_to_hold(off_center - object.size / 2));
  const double side = side_to_hold(object.size / 2);
  if (needed * subject.scale <= 1 && side * subject.scale > 0.4) return subject;
  return {object.center, 0.9 / side};
}

void place_automatically(const CameraRig& rig, const StatedFraming& stated, Scene& scene) {
  const Sightings sightings = gather_sightings(rig.frames(), scene.points, stated.depths);
  const Subject subject = find_subject(rig, sightings);
  if (is_mostly_cut_out(rig)) {
    const double reach = kCameraDistance / subject.scale;
    if (const auto object = bound_silhouettes(rig.frames(), subject.center, reach)) {
      scene.framing = holding(subject, *object).framing(1);
      return;
    }
  }
  // The last hundredth of the points are strays. Far things have few, hence the floor.
  const double side = sightings.empty() ? 0 : side_to_hold(sightings, 0.99, subject.center);
  scene.framing = subject.framing(std::max(extent_to_hold(side * subject.scale), kOpenSceneExtent));
  scene.subject_distance = subject.distance;
}

/// Whether the sphere around the model's cube reaches into the view as more than a speck.
bool sees_cube(const Camera& camera, const Framing& framing) {
  const Vec3d center = framing.to_dataset(kModelCenter);
  const Vec3d to_center = center - camera.pose.position;
  const double sine = std::sqrt(0.75) * framing.extent / framing.scale / length(to_center);
  if (sine >= 1) return true;
  const Intrinsics& k = camera.intrinsics;
  const double half_view = std::atan(std::hypot(k.width / k.fx, k.height / k.fy) / 2);
  const double cosine = -dot(normalize(to_center), camera.pose.rotation.z);
  return sine > 0.05 && (in_view(camera, center) || cosine > std::cos(half_view + std::asin(sine)));
}

int stated_extent(const CameraRig& rig, std::optional<double> stated,
                  std::vector<std::string>& notes) {
  if (!stated) return is_mostly_cut_out(rig) ? 1 : kOpenSceneExtent;
  const int extent = extent_to_hold(*stated);
  if (extent != *stated) {
    notes.push_back(fmt::format("aabb_scale {:g} is not a power of two from 1 to {}; using {}",
                                *stated, kMaxExtent, extent));
  }
  return extent;
}

void place_as_stated(const CameraRig& rig, const StatedFraming& stated, Scene& scene) {
  const int extent = stated_extent(rig, stated.extent, scene.notes);
  scene.framing = stated.as_instant_ngp(extent);
  if (rig.share([&](const Frame& f) { return sees_cube(f.camera, scene.framing); }) > 0.25) return;
  if (stated.scale || stated.offset) {
    scene.notes.emplace_back(
        "most cameras miss the cube that scale, offset or aabb describe, so little can be "
        "learned; remove those keys to have it placed from the cameras");
    return;
  }
  scene.notes.emplace_back(
      "most cameras miss instant-ngp's default cube; placed it from the cameras");
  place_automatically(rig, stated, scene);
  scene.framing.extent = extent;
}

}  // namespace

Framing instant_ngp_framing(double scale, Vec3d offset, int extent) {
  return {.rotation = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},
          .scale = scale,
          .offset = offset,
          .extent = extent};
}

Framing StatedFraming::as_instant_ngp(int model_extent) const {
  Framing framing = instant_ngp_framing(scale.value_or(kInstantNgpScale),
                                        offset.value_or(kModelCenter), model_extent);
  if (keeps_axes) framing.rotation = {};
  return framing;
}

void frame_scene(const StatedFraming& stated, Scene& scene) {
  const CameraRig rig({scene.frames.begin(),
                       std::ranges::upper_bound(scene.frames, Split::kTrain, {}, &Frame::split)});
  if (stated.scale || stated.offset || stated.extent) {
    place_as_stated(rig, stated, scene);
  } else {
    place_automatically(rig, stated, scene);
  }
  scene.subject_distance = stated.subject_distance.value_or(scene.subject_distance);
  // Beyond this, rays would not be finite as floats, and a snapshot could not hold the framing.
  const Framing& framing = scene.framing;
  if (!is_usable_scale(framing.scale) || !(length(framing.offset) < 1e15)) {
    fail("{}: its size or place is out of range; check the offset, the depths and the points",
         scene.source.string());
  }
  const bool has_up = stated.up && std::isnormal(length(*stated.up));
  scene.framing.up = has_up ? normalize(*stated.up) : rig.up();
}

}  // namespace hashlight
