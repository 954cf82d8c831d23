// The gradient of a batch's loss with respect to its photos' `PhotoTerms`. Here a turn is about the
// camera's centre, and turns and shifts are in the model's axes.
#pragma once

#include "nerf/model/batch.h"
#include "train/photo_terms.h"

namespace hashlight {

/// What the backward pass found for the network's inputs at one sample.
struct InputGradient {
  Vec3 point;  ///< In the unit cube.
  float view[kHarmonics + kMaxExtraInputs] = {};
};

/// The share of the sample at `distance` along `ray`, which keeps that distance as its ray moves.
/// The sky is left where it is, so its `d.point` must be zero.
HL_HOST_DEVICE PhotoTerms sample_terms(const BatchPlan& plan, const OccupancyShape& shape,
                                       const RayCamera& camera, const TrainingRay& ray,
                                       float distance, const InputGradient& d) {
  if (ray.tile < 0) return {};
  const Vec3 point = ray.path.ray.at(distance);
  const Vec3 direction = ray.path.ray.direction;
  const Vec3 d_point = shape.from_unit_cube_gradient(point, d.point);
  const Vec3 d_direction = harmonics_backward(direction, d.view);

  PhotoTerms terms;
  terms.set(PhotoTerms::kTurn,
            cross(point - camera.position, d_point) + cross(direction, d_direction));
  terms.set(PhotoTerms::kShift, d_point);
  for (int i = 0; i < kMaxExtraInputs; ++i) {
    terms.value[PhotoTerms::kExtra + i] = d.view[kHarmonics + i];
  }
  if (!plan.training.refine_lens) return terms;

  // Differences again spare each lens a derivative.
  constexpr float kNudge = 1.0F / 256;
  const auto loss_change = [&](float focal, float bend) {
    RayCamera nudged = camera;
    nudged.intrinsics = with_lens_terms(camera.intrinsics, focal, bend);
    const Ray moved = nudged.ray_through(ray.pixel);
    return dot(moved.at(distance) - point, d_point) + dot(moved.direction - direction, d_direction);
  };
  terms.value[PhotoTerms::kFocal] =
      (loss_change(kNudge, 0) - loss_change(-kNudge, 0)) / (2 * kNudge);
  terms.value[PhotoTerms::kBend] =
      (loss_change(0, kNudge) - loss_change(0, -kNudge)) / (2 * kNudge);
  return terms;
}

/// The share of a whole ray.
HL_HOST_DEVICE PhotoTerms ray_terms(const BatchPlan& plan, const TrainingRay& ray,
                                    const Segment& total) {
  if (ray.tile < 0) return {};
  PhotoTerms terms;
  terms.set(PhotoTerms::kGain, plan.ray_gradient(ray, total).d_color * total.color);
  return terms;
}

}  // namespace hashlight
