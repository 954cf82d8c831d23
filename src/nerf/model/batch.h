// A training batch: which pixels become rays, and what each of their samples is taught.
#pragma once

#include <cstdint>

#include "nerf/model/composite.h"
#include "nerf/model/march.h"
#include "train/distractors.h"
#include "train/loss.h"
#include "train/photo_pixel.h"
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
  float surface_weight = 0;
  float free_distance = 0;  ///< Density nearer than this is penalised.
  int photo = 0;
  Vec2 pixel;
  int tile = -1;    ///< Among those of all photos; negative if the ray shows no pixel.
  float trust = 1;  ///< Multiplies its colour's loss; see train/distractors.h.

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
  float typical_error = 0;         ///< `Distractors::typical` of the same errors.
  float gradient = 0;              ///< `gradient_size` of the visible samples.
  std::uint32_t earlier_rays = 0;  ///< Of all batches before it.

  HL_HOST_DEVICE std::uint32_t all_rays() const { return earlier_rays + rays; }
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
  Vec3 sky_color{0.5F, 0.5F, 0.5F};  ///< Where no photo shows it.
  float near_distance = 0;           ///< In the model's units.
  bool surface_loss = false;         ///< Takes the place of the colour loss.
  bool photo_gradients = false;      ///< Whether to find those of model/refinement.h too.

  /// Whether `photo_gradients` need those of the network's inputs, which exposure does not.
  HL_HOST_DEVICE bool input_gradients() const {
    return photo_gradients &&
           (training.refine_poses || training.refine_lens || training.refine_appearance);
  }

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

  /// Ray number `index` of the batch, through the centre of a pixel that is not masked. A random
  /// background teaches the field the photo's alpha. A few rays are `sky_ray`s instead.
  HL_HOST_DEVICE TrainingRay draw_ray(const TrainingSet& set, const Marcher& marcher, int index,
                                      std::uint32_t earlier_rays = 0) const {
    constexpr int kTries = 8, kRaysPerSkyRay = 64;
    Random random(seed, index);
    if (stepper.sky && scramble(earlier_rays + index) % kRaysPerSkyRay == 0) return sky_ray(random);
    PhotoPixel drawn = PhotoPixel::of_sequence(set, earlier_rays + index);
    for (int tries = 1; drawn.is_masked(); ++tries) {
      if (tries == kTries) return {};  // It meets nothing, and has no error.
      drawn = PhotoPixel::of_sequence(set, random.bits());
    }
    const TrainingPhoto& photo = *drawn.photo;
    TrainingRay ray{.gain = photo.gain,
                    .photo = static_cast<int>(&photo - set.photos),
                    .pixel = drawn.center()};
    const Ray in_camera = photo.camera.ray_in_camera(ray.pixel);
    if (!in_camera.exists()) return {};
    ray.background = training.random_background ? random.uniform3() : Vec3{};
    ray.target = drawn.color().over(ray.background);
    const float offset = random.uniform();
    ray.path = marcher.enter(photo.camera.to_model(in_camera, ray.pixel, random.uniform()), offset);
    expect_surface(set, in_camera, ray);
    return ray;
  }

  /// A ray that meets only the sky, in any direction, and asks faintly for `sky_color`. Photos
  /// overrule it, but where none looked, the sky would show the noise of the hash table's
  /// collisions.
  HL_HOST_DEVICE TrainingRay sky_ray(Random& random) const {
    return {.path = {{{}, normalize(random.uniform3() - 0.5F)}, stepper.steps(near_distance), 1},
            .target = sky_color,
            .trust = 0.03F};
  }

  /// Tells a ray what its photo's depth map knows, or else its prior.
  HL_HOST_DEVICE void expect_surface(const TrainingSet& set, const Ray& in_camera,
                                     TrainingRay& ray) const {
    const TrainingPhoto& photo = set.photos[ray.photo];
    const Intrinsics& intrinsics = photo.camera.intrinsics;
    const TilePoint point = TilePoint::of(ray.pixel, intrinsics.width, intrinsics.height);
    ray.tile = ray.photo * kTilesPerPhoto + point.tile();
    float distance = photo.measured_distance(ray.pixel, in_camera);
    ray.surface_weight = training.depth_weight;
    if (distance == 0) {
      const DepthPrior prior = set.priors.at(ray.photo, point);
      const float slant = 1 / depth_of(intrinsics.lens, in_camera.direction);
      distance = prior.depth(point) * slant;
      ray.surface_weight = training.stereo_depth * prior.confidence;
      // Without a sky, the field itself must hold what looks like one.
      if (stepper.sky || prior.free_depth != DepthPrior::kSky) {
        ray.free_distance = prior.free_depth * slant;
      }
    }
    if (distance > 0) ray.surface = (stepper.steps(distance) - ray.path.start) * stepper.min_step;
  }

  HL_HOST_DEVICE Interval interval(int step) const {
    return {static_cast<float>(step) * stepper.min_step, stepper.min_step};
  }

  /// `TrainingRay::trust` of a ray that shows a pixel, given its squared error.
  HL_HOST_DEVICE float trust(const TrainingRay& ray, float error, const TrainingSet& set,
                             const BatchTotals& last) const {
    const float typical = last.typical_error / static_cast<float>(last.rays + 1);
    return Distractors::above(training.distractor_error, typical)
        .trust(set.tile_errors[ray.tile], error);
  }

  HL_HOST_DEVICE RayGradient ray_gradient(const TrainingRay& ray, const Segment& total) const {
    const Vec3 color = ray.prediction(total);
    const Vec3 d_color{loss_derivative(loss, color.x, ray.target.x),
                       loss_derivative(loss, color.y, ray.target.y),
                       loss_derivative(loss, color.z, ray.target.z)};
    const float miss = ray.surface < 0 ? 0 : total.moment_about(ray.surface);
    const float d_moment = ray.surface_weight * loss_derivative(LossType::kHuber, miss, 0);
    return {total,
            ray.without_gain(ray.background),
            d_color * ray.gain * ray.trust,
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
      gradient = surface_backward(whole, sample, ray.without_gain(ray.target), hdr) * ray.trust;
      whole.d_color = {};
    }
    gradient = gradient + composite_backward(whole, sample, interval(step), hdr);
    const float depth = distance < near_distance ? distance / near_distance : 1;
    gradient = gradient * (depth * depth * depth);
    // The loss on free space is log(1 + thickness), which clears fog and solid floaters alike.
    const float thickness = sample.shaded.thickness;
    if (distance < ray.free_distance) {
      gradient.log_density += training.free_space * thickness / (1 + thickness);
    }
    if (stepper.is_sky(step, ray.path.end)) gradient.log_density = 0;
    return gradient;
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
