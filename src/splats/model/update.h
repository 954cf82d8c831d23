// Adam on the splats that a picture shows. The others keep their moments and stay as they are.
#pragma once

#include "splats/model/projection.h"
#include "train/adam.h"

namespace hashlight::splats {

inline constexpr float kAdamEpsilon = 1e-9F;

/// What training has seen of a splat since density control last asked.
struct alignas(16) Usage {
  float views = 0;        ///< The pictures that showed it.
  float pull = 0;         ///< The sum over those of the length of `FootprintGradient::pull`.
  float peak_weight = 0;  ///< The largest `FootprintGradient::weight`.
  float age = 0;          ///< The steps that its moments cover. This alone is never reset.
};

/// The learning rates of one step.
struct UpdatePlan {
  float position = 0;  ///< In pixels, so that it suits near and far splats in any units.
  float scale = 0, rotation = 0, opacity = 0;
  float color = 0, harmonics = 0;  ///< For degree 0, and for the higher ones.
  float opacity_cost = 0;          ///< Adds this times each shown splat's opacity to the loss.
  float fade = 0;  ///< What each shown splat's opacity logit loses, whatever its gradient.
};

/// One of Adam's two moments. Only the first harmonic has its own.
struct alignas(16) Moments {
  SplatShape shape{{}, 0, {0, {}}, {}};
  Vec3 color;
};

/// The arrays that a step changes, each with an item a splat.
struct TrainingArrays {
  Splat* splats;
  Moments* first_moments;
  Moments* second_moments;
  Usage* usage;
};

/// Adam for a splat that takes its step number `age`, from 1 on. Young moments are plain means, so
/// they need no correction of their bias.
class SplatAdam {
 public:
  HL_HOST_DEVICE explicit SplatAdam(float age)
      : beta1_(lesser(0.9F, 1 - 1 / age)), beta2_(lesser(0.995F, 1 - 1 / age)) {}

  HL_HOST_DEVICE void step(float rate, float gradient, float& weight, float& first,
                           float& second) const {
    const AdamState next =
        AdamStep{rate, beta1_, beta2_, kAdamEpsilon}({weight, first, second}, gradient);
    weight = next.weight;
    first = next.first;
    second = next.second;
  }
  HL_HOST_DEVICE void step(float rate, Vec3 gradient, Vec3& weight, Vec3& first,
                           Vec3& second) const {
    step(rate, gradient.x, weight.x, first.x, second.x);
    step(rate, gradient.y, weight.y, first.y, second.y);
    step(rate, gradient.z, weight.z, first.z, second.z);
  }

 private:
  float beta1_, beta2_;
};

/// Steps the higher harmonics along their gradient, against the size that the colour's gradient
/// usually has. Each view has its own direction, so momentum would add little, and moments for them
/// would be most of a step's memory traffic.
HL_HOST_DEVICE void step_harmonics(float rate, const SplatGradient& gradient, Vec3 second_moment,
                                   int degree, SplatColors& colors) {
  const Vec3 step = gradient.color * each(second_moment, [&](float mean_square) {
                      return -rate / (kConstantHarmonic * std::sqrt(mean_square) + kAdamEpsilon);
                    });
  float basis[kHarmonics];
  harmonics(gradient.direction.x, gradient.direction.y, gradient.direction.z, basis);
  for (int k = 1; k < kHarmonics; ++k) {
    colors.harmonics[k] += step * (k < harmonics_up_to(degree) ? basis[k] : 0);
  }
}

/// Steps splat number `index`, which the picture showed in `color`. It changes nothing if the
/// gradient is not finite.
HL_HOST_DEVICE void update_splat(const SplatView& view, const UpdatePlan& plan,
                                 const TrainingArrays& arrays, int index, Vec3 color,
                                 const FootprintGradient& d_footprint) {
  SplatShape shape = arrays.splats[index].shape;
  SplatColors colors = arrays.splats[index].colors;
  Moments first = arrays.first_moments[index], second = arrays.second_moments[index];
  Usage usage = arrays.usage[index];

  const SplatGradient gradient = project_backward(view, shape, colors, color, d_footprint);
  SplatShape d = gradient.shape;
  const float pixel_size = view.pixel_size(view.to_camera(shape.position));
  d.position = d.position * pixel_size;
  const float opacity = opacity_of(shape.opacity_logit);
  d.opacity_logit += plan.opacity_cost * opacity * (1 - opacity);
  const float size = dot(d.position, d.position) + dot(d.log_scale, d.log_scale) +
                     squared_length(d.rotation) + square(d.opacity_logit) +
                     dot(gradient.color, gradient.color);
  if (!(size < 1e30F)) return;

  usage = {usage.views + 1, usage.pull + length(d_footprint.pull),
           greater(usage.peak_weight, d_footprint.weight), usage.age + 1};
  SplatShape& m = first.shape;
  SplatShape& v = second.shape;
  const SplatAdam adam(usage.age);
  adam.step(plan.position * pixel_size, d.position, shape.position, m.position, v.position);
  adam.step(plan.scale, d.log_scale, shape.log_scale, m.log_scale, v.log_scale);
  adam.step(plan.rotation, d.rotation.w, shape.rotation.w, m.rotation.w, v.rotation.w);
  adam.step(plan.rotation, d.rotation.xyz, shape.rotation.xyz, m.rotation.xyz, v.rotation.xyz);
  adam.step(plan.opacity, d.opacity_logit, shape.opacity_logit, m.opacity_logit, v.opacity_logit);
  adam.step(plan.color, gradient.color, colors.harmonics[0], first.color, second.color);
  step_harmonics(plan.harmonics, gradient, second.color, view.degree, colors);

  shape.rotation = unit(shape.rotation);
  // Beyond these limits nothing shows any change, and a splat would take long to come back.
  constexpr float kMaxLogit = 7, kThinnestInPixels = 0.01F;
  shape.opacity_logit = lesser(shape.opacity_logit - plan.fade, kMaxLogit);
  const float thinnest = std::log(kThinnestInPixels * pixel_size);
  shape.log_scale = each(shape.log_scale, [&](float value) { return greater(value, thinnest); });

  arrays.splats[index] = {shape, colors};
  arrays.first_moments[index] = first;
  arrays.second_moments[index] = second;
  arrays.usage[index] = usage;
}

}  // namespace hashlight::splats
