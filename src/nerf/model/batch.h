// A training batch: which pixels become rays, and what each of their samples is taught.
#pragma once

#include <cstdint>

#include "nerf/model/composite.h"
#include "nerf/model/march.h"
#include "train/loss.h"
#include "train/training_photo.h"

namespace hashlight {

inline constexpr int kMaxBatchRays = 1 << 18;
inline constexpr int kMaxRaySamples = 1024;  ///< A training ray ends after this many.

struct TrainingRay {
  RayPath path;
  Vec3 target;  ///< The photo's pixel over `background`.
  Vec3 background;
  Vec3 gain{1, 1, 1};
  float surface = -1;  ///< The measured surface's `Interval::position`; negative if unknown.
  int photo = 0;
  Vec2 pixel;

  /// What its photo would show. A pixel that is clipped at 1 matches anything brighter.
  HL_HOST_DEVICE Vec3 prediction(const Segment& total) const {
    const Vec3 color = total.color * gain + background * total.transmittance;
    const auto clip = [](float value, float seen) {
      return seen == 1 ? lesser(value, seen) : value;
    };
    return {clip(color.x, target.x), clip(color.y, target.y), clip(color.z, target.z)};
  }
  /// The mean over the colour channels.
  HL_HOST_DEVICE float squared_error(const Segment& total) const {
    const Vec3 error = prediction(total) - target;
    return dot(error, error) / 3;
  }
  /// One of its photo's colours, as the field has it.
  HL_HOST_DEVICE Vec3 without_gain(Vec3 color) const {
    return {color.x / gain.x, color.y / gain.y, color.z / gain.z};
  }
};

/// The sums over a batch, by which the next batch is sized.
struct BatchTotals {
  int rays = 0;
  int evaluated = 0, visible = 0, trained = 0;  ///< Samples, as in `BatchStats`.
  float squared_error = 0;
  float gradient = 0;  ///< `gradient_size` of the visible samples.
};

HL_HOST_DEVICE float gradient_size(RawSample gradient) {
  return std::sqrt(dot(gradient.color, gradient.color) + square(gradient.log_density));
}

/// Everything that decides one step's gradient, which is the sum over its rays. A sample is visible
/// if the transmittance in front of it is at least `min_transmittance`.
struct BatchPlan {
  std::uint32_t seed = 0;
  TrainingConfig training;
  LossType loss = LossType::kL2;
  Stepper stepper;
  float min_transmittance = 0;
  float near_distance = 0;       ///< In the model's units.
  bool surface_loss = false;     ///< Takes the place of the colour loss.
  bool photo_gradients = false;  ///< Whether to find those of model/refinement.h too.

  /// As many rays as should fill the sample budget, judging by the last batch, if there was one.
  HL_HOST_DEVICE int ray_count(const BatchTotals& last) const {
    const auto budget = static_cast<float>(training.batch_size);
    float rays = budget * stepper.min_step;  // Every ray may cross the whole unit cube.
    if (last.rays > 0) {
      const float samples = greater(1.0F * last.visible, 0.5F * last.evaluated);
      rays = static_cast<float>(last.rays) * lesser(budget / (samples + 1), 2.0F);
    }
    return clamp(static_cast<int>(rays), 8, lesser(training.batch_size, kMaxBatchRays));
  }

  /// Ray number `index` of the batch, through the centre of a random pixel that is not masked. A
  /// random background teaches the field the photo's alpha.
  HL_HOST_DEVICE TrainingRay draw_ray(const TrainingSet& set, const Marcher& marcher,
                                      int index) const {
    constexpr int kTries = 8;
    Random random(seed, index);
    const TrainingPhoto* photo = nullptr;
    std::uint32_t x = 0, row = 0;
    for (int tries = 0; tries == 0 || is_masked(photo->row(row), photo->format, x); ++tries) {
      if (tries == kTries) return {};  // It meets nothing, and has no error.
      photo = set.photos + random.below(set.photo_count);
      x = random.below(photo->camera.intrinsics.width);
      row = random.below(photo->rows());
    }
    const Rgba pixel = read_pixel(photo->row(row), photo->format, x);
    const Vec3 background = training.random_background ? random.uniform3() : Vec3{};
    const float offset = random.uniform();
    const Vec2 center{x + 0.5F, photo->first_row + row * photo->row_step + 0.5F};
    const Ray in_camera = photo->camera.ray_in_camera(center);
    if (!in_camera.exists()) return {};
    const RayPath path =
        marcher.enter(photo->camera.to_model(in_camera, center, random.uniform()), offset);
    const float distance = photo->measured_distance(center, in_camera);
    const float surface = (stepper.steps(distance) - path.start) * stepper.min_step;
    return {path,        pixel.over(background),      background,
            photo->gain, distance > 0 ? surface : -1, static_cast<int>(photo - set.photos),
            center};
  }

  HL_HOST_DEVICE Interval interval(int step) const {
    return {static_cast<float>(step) * stepper.min_step, stepper.min_step};
  }

  HL_HOST_DEVICE RayGradient ray_gradient(const TrainingRay& ray, const Segment& total) const {
    const Vec3 color = ray.prediction(total);
    const Vec3 d_color{loss_derivative(loss, color.x, ray.target.x),
                       loss_derivative(loss, color.y, ray.target.y),
                       loss_derivative(loss, color.z, ray.target.z)};
    const float miss = ray.surface < 0 ? 0 : total.moment_about(ray.surface);
    const float d_moment = training.depth_weight * loss_derivative(LossType::kHuber, miss, 0);
    return {total,
            ray.without_gain(ray.background),
            d_color * ray.gain,
            training.distortion,
            d_moment,
            ray.surface};
  }

  /// The gradient of the sample at `step`, which is `distance` from the camera. Space near a camera
  /// is crossed by many of its rays and by few others, so it would learn too fast and grow
  /// floaters.
  HL_HOST_DEVICE RawSample sample_gradient(const TrainingRay& ray, RayGradient whole,
                                           const CompositedSample& sample, int step, float distance,
                                           bool hdr) const {
    RawSample gradient;
    if (surface_loss) {
      // A ray that was cut off goes on in its own colour. Charged for the background instead, its
      // last samples would thicken without end.
      if (whole.total.transmittance < min_transmittance)
        whole.background = whole.total.pixel(min_transmittance).rgb;
      gradient = surface_backward(whole, sample, ray.without_gain(ray.target), hdr);
      whole.d_color = {};
    }
    gradient = gradient + composite_backward(whole, sample, interval(step), hdr);
    const float depth = distance < near_distance ? distance / near_distance : 1;
    return gradient * (depth * depth * depth);
  }

  /// Russian roulette: most samples have a negligible gradient, so only some of those get a
  /// backward pass, scaled up to stand for the rest. Returns that scale, or 0 to skip the sample.
  HL_HOST_DEVICE float selection_scale(const BatchTotals& last, int ray, int step,
                                       float size) const {
    const float bar = training.selection * last.gradient / static_cast<float>(last.visible + 1);
    if (size >= bar) return 1;
    const float draw = Random(~seed, 1U * ray * kMaxRaySteps + step).uniform();
    return draw * bar < size && size > 1e-6F * bar ? bar / size : 0;
  }
};

}  // namespace hashlight
