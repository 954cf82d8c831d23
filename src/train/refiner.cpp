#include "train/refiner.h"

#include <algorithm>
#include <climits>

#include "camera/checks.h"
#include "math/matrix.h"
#include "train/adam.h"
#include "train/viewpoints.h"

namespace hashlight {
namespace {

using Terms = PhotoTerms;

constexpr float kBeta1 = 0.9F, kBeta2 = 0.99F;

/// A term's full learning rate; 0 if it is not refined.
float rate_of(int term, const RefinementPlan& plan) {
  if (term < Terms::kShift) return plan.poses ? 1.8e-4F : 0;
  if (term < Terms::kGain) return plan.poses ? 9e-5F : 0;
  if (term < Terms::kFocal) return plan.exposure ? 2e-2F : 0;
  if (term < Terms::kExtra) return plan.lens ? 9e-5F : 0;
  return plan.appearance ? 1e-2F : 0;
}

/// The share of a full step by which a pose returns to the given one. Neighbouring cameras can
/// drift together and take the model along, which the photos barely notice, and this curbs that.
/// Fewer samples a photo give a noisier gradient, which holds less against it.
float pull_on_poses(float batch_size, std::size_t photos) {
  constexpr float kPull = 0.15F, kSamplesForFullPull = 5000;
  const float samples = batch_size / static_cast<float>(photos);
  return kPull * std::sqrt(std::min(1.0F, samples / kSamplesForFullPull));
}

}  // namespace

Refiner::LensKey Refiner::lens_key(const Intrinsics& k) {
  return {k.width, k.height, k.fx, k.fy, k.lens.model, k.lens.k1};
}

Refiner::CameraKey Refiner::camera_key(const Camera& camera) {
  const Vec3d at = camera.pose.position, back = camera.pose.rotation.z;
  return {lens_key(camera.intrinsics), {at.x, at.y, at.z, back.x, back.y, back.z}};
}

Refiner::Refiner(const std::vector<const Frame*>& frames, const Scene& scene,
                 const Framing& framing, const PhotoCorrections& stored, std::vector<float> extra)
    : framing_(framing), extra_(std::move(extra)) {
  for (const Frame* frame : frames) {
    Photo photo = place(frame->camera, distance_to_scene(frame->camera, scene, framing_));
    photo.image = &frame->image;
    photo.lens_owner =
        by_lens_.try_emplace(lens_key(frame->camera.intrinsics), photos_.size()).first->second;
    by_camera_.try_emplace(camera_key(frame->camera), photos_.size());
    if (const auto terms = stored.find(frame->image); terms != stored.end())
      photo.terms = terms->second;
    mean_distance_ += photo.distance / static_cast<double>(frames.size());
    photos_.push_back(photo);
  }
}

Refiner::Photo Refiner::place(const Camera& camera, double distance) const {
  const Mat3d axes = framing_.rotation * camera.pose.rotation;
  return {&camera, axes, framing_.to_model(camera.pose.position) - axes.z * distance, distance};
}

template <typename Value>
ViewField Refiner::field_of(Value value) const {
  std::vector<ViewField::Sample> samples;
  samples.reserve(photos_.size());
  for (const Photo& photo : photos_) {
    samples.push_back({photo.position().as<float>(), -photo.axes.z.as<float>(), value(photo)});
  }
  return ViewField::fit(std::move(samples), static_cast<float>(mean_distance_));
}

void Refiner::learn(std::span<const PhotoTerms> gradients, const RefinementPlan& plan) {
  std::vector<Terms> pooled(photos_.size());
  for (std::size_t i = 0; i < photos_.size(); ++i) {
    for (const int term : {Terms::kFocal, Terms::kBend}) {
      pooled[photos_[i].lens_owner].value[term] += gradients[i].value[term];
    }
  }
  ++updates_;
  drift_.reset();
  const float rate = plan.rate * static_cast<float>(adam_bias_correction(kBeta1, kBeta2, updates_));
  const float pull = pull_on_poses(plan.samples_per_batch, photos_.size());

  for (std::size_t i = 0; i < photos_.size(); ++i) {
    Photo& photo = photos_[i];
    Terms gradient = gradients[i];
    const Mat3 to_camera = transpose(photo.axes).as<float>();
    const Vec3 force = to_camera * gradient.vector(Terms::kShift);
    const Vec3 lever{0, 0, static_cast<float>(photo.distance)};
    gradient.set(Terms::kTurn, to_camera * gradient.vector(Terms::kTurn) + cross(lever, force));
    gradient.set(Terms::kShift, force);
    for (const int term : {Terms::kFocal, Terms::kBend}) {
      gradient.value[term] = pooled[photo.lens_owner].value[term];
    }
    for (int term = 0; term < Terms::kExtra + std::ssize(extra_); ++term) {
      const AdamStep adam{rate * rate_of(term, plan), kBeta1, kBeta2, 1e-15F};
      float& value = photo.terms.value[term];
      float& first = photo.first_moments.value[term];
      float& second = photo.second_moments.value[term];
      const AdamState next = adam({value, first, second}, gradient.value[term]);
      const float way_back = term < Terms::kGain ? pull * adam.rate : 0;
      value = next.weight - std::clamp(next.weight, -way_back, way_back);
      first = next.first;
      second = next.second;
    }
  }

  if (plan.poses) remove_shared_motion();
  for (int term = Terms::kGain; term < Terms::kFocal; ++term) remove_mean(term);
  for (int term = 0; term < std::ssize(extra_); ++term) remove_mean(Terms::kExtra + term);
}

float Refiner::typical_pose_change() const {
  std::vector<float> angles;
  angles.reserve(photos_.size());
  for (const Photo& photo : photos_) {
    angles.push_back(length(photo.terms.vector(Terms::kShift)) /
                     static_cast<float>(photo.distance));
  }
  const auto middle = angles.begin() + std::ssize(angles) / 2;
  std::ranges::nth_element(angles, middle);
  return *middle;
}

void Refiner::forget_poses() {
  for (Photo& photo : photos_) std::fill_n(photo.terms.value, Terms::kGain, 0.0F);
  drift_.reset();
}

void Refiner::calibrate(std::span<TrainingPhoto> photos) const {
  for (std::size_t i = 0; i < photos.size(); ++i) {
    const Terms& terms = photos_[i].terms;
    photos[i].camera = RayCamera::from(corrected(photos_[i]), framing_);
    photos[i].gain = each(terms.vector(Terms::kGain), [](float log) { return std::exp(log); });
    std::transform(extra_.begin(), extra_.end(), terms.value + Terms::kExtra, photos[i].extra,
                   std::plus{});
  }
}

Camera Refiner::refined(const Camera& given) const {
  // A key with a NaN in it would seem equal to any other.
  check_camera(given, INT_MAX);
  if (const auto photo = by_camera_.find(camera_key(given)); photo != by_camera_.end()) {
    return corrected(photos_[photo->second]);
  }
  Photo photo = place(given, mean_distance_);
  if (const auto owner = by_lens_.find(lens_key(given.intrinsics)); owner != by_lens_.end()) {
    photo.terms = photos_[owner->second].terms;
  }
  const auto in_model_axes = [&](int first) {
    return field_of(
        [&](const Photo& other) { return other.axes.as<float>() * other.terms.vector(first); });
  };
  if (!drift_) drift_ = {in_model_axes(Terms::kTurn), in_model_axes(Terms::kShift)};
  const auto predicted = [&](const ViewField& field) {
    return transpose(photo.axes).as<float>() *
           field.at(photo.position().as<float>(), -photo.axes.z.as<float>());
  };
  photo.terms.set(Terms::kTurn, predicted(drift_->turn));
  photo.terms.set(Terms::kShift, predicted(drift_->shift));
  return corrected(photo);
}

ViewField Refiner::log_gains() const {
  return field_of([](const Photo& photo) { return photo.terms.vector(Terms::kGain); });
}

PhotoCorrections Refiner::corrections() const {
  PhotoCorrections corrections;
  for (const Photo& photo : photos_) {
    if (std::ranges::count(photo.terms.value, 0.0F) < Terms::kCount) {
      corrections[*photo.image] = photo.terms;
    }
  }
  return corrections;
}

Camera Refiner::corrected(const Photo& photo) const {
  const Terms& terms = photo.terms;
  Camera camera = *photo.given;
  camera.intrinsics =
      with_lens_terms(camera.intrinsics, terms.value[Terms::kFocal], terms.value[Terms::kBend]);

  const Vec3d turn = terms.vector(Terms::kTurn).as<double>();
  const double angle = length(turn);
  const auto turned = [&](Vec3d v) { return angle > 0 ? rotate(v, turn / angle, angle) : v; };
  const Mat3d rotation{turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})};
  const Vec3d way =
      (rotation.z - Vec3d{0, 0, 1}) * photo.distance + terms.vector(Terms::kShift).as<double>();
  const auto move = [&](Pose& pose) {
    pose = {pose.rotation * rotation, pose.position + pose.rotation * way / framing_.scale};
  };
  move(camera.pose);
  if (camera.motion) move(camera.motion->end);
  return camera;
}

// Fits a small similarity (a shift, a spin and a growth about the cameras' centroid) to the
// cameras' movements by least squares, in which a turn counts as its sweep at the scene's distance.
void Refiner::remove_shared_motion() {
  const auto count = static_cast<double>(photos_.size());
  Vec3d centroid;
  for (const Photo& photo : photos_) centroid += photo.position() / count;

  Vec3d shift, torque;
  Mat3d inertia{{}, {}, {}};
  double stretch = 0, spread = 1e-9;
  for (const Photo& photo : photos_) {
    const Vec3d turn = photo.axes * photo.terms.vector(Terms::kTurn).as<double>();
    const Vec3d way = photo.axes * photo.terms.vector(Terms::kShift).as<double>() +
                      cross(turn, photo.position() - photo.pivot);
    const Vec3d arm = photo.position() - centroid;
    const double sweep = photo.distance * photo.distance;
    const auto column = [&](Vec3d axis) { return cross(arm, cross(axis, arm)) + axis * sweep; };
    inertia = {inertia.x + column({1, 0, 0}), inertia.y + column({0, 1, 0}),
               inertia.z + column({0, 0, 1})};
    torque += cross(arm, way) + turn * sweep;
    shift += way / count;
    stretch += dot(arm, way);
    spread += dot(arm, arm);
  }
  const Vec3d spin = solve(inertia, torque);

  for (Photo& photo : photos_) {
    const auto remove = [&](int first, Vec3d shared) {
      photo.terms.set(first,
                      photo.terms.vector(first) - (transpose(photo.axes) * shared).as<float>());
    };
    remove(Terms::kTurn, spin);
    remove(Terms::kShift, shift + cross(spin, photo.pivot - centroid) +
                              (photo.position() - centroid) * (stretch / spread));
  }
}

void Refiner::remove_mean(int term) {
  float mean = 0;
  for (const Photo& photo : photos_) mean += photo.terms.value[term] / photos_.size();
  for (Photo& photo : photos_) photo.terms.value[term] -= mean;
}

}  // namespace hashlight
