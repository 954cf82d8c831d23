// Adam on the splats that a picture shows. The others keep their moments and stay as they are.
#pragma once

#include "splats/model/projection.h"
#include "train/adam.h"

namespace hashlight::splats {

/// What training has seen of a splat since density control last asked.
struct Usage {
  float views = 0;        ///< The pictures that showed it.
  float need = 0;         ///< The sum of its `need_of_detail` in those.
  float peak_weight = 0;  ///< The largest `FootprintGradient::weight`.
};

/// The learning rates of one step, and Adam's other settings.
struct UpdatePlan {
  float position = 0;  ///< In pixels, so that it suits near and far splats in any units.
  float scale = 0, rotation = 0, opacity = 0;
  float color = 0, harmonics = 0;  ///< For degree 0, and for the higher ones.
  float opacity_cost = 0;          ///< Adds this times each shown splat's opacity to the loss.
  float beta1 = 0.9F, beta2 = 0.99F;
  float epsilon = 1e-3F;  ///< Large enough to slow splats that hardly show.
};

/// One of Adam's two moments. Only the first harmonic has its own.
struct Moments {
  Vec3 position, log_scale, color;
  SplatRotation rotation{0, {}};
  float opacity_logit = 0;
};

/// All that training keeps about a splat.
struct alignas(16) Learning {
  Moments first, second;
  float age = 0;  ///< The steps that the moments cover.
  Usage usage;
};

/// How much a picture would gain if a splat were two: about how hard its pixels pull at its centre,
/// whichever way.
HL_HOST_DEVICE float need_of_detail(const Footprint& f, const FootprintGradient& d) {
  return d.strain * std::sqrt(f.xx * (1 + square(f.shear)) + f.yy);
}

/// Adam for a splat that takes its step number `age`, from 1 on. Young moments are plain means, so
/// they need no correction of their bias.
class SplatAdam {
 public:
  HL_HOST_DEVICE SplatAdam(const UpdatePlan& plan, float age)
      : beta1_(lesser(plan.beta1, 1 - 1 / age)),
        beta2_(lesser(plan.beta2, 1 - 1 / age)),
        epsilon_(plan.epsilon) {}

  HL_HOST_DEVICE void step(float rate, float gradient, float& weight, float& first,
                           float& second) const {
    const AdamState next =
        AdamStep{rate, beta1_, beta2_, epsilon_}({weight, first, second}, gradient);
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
  float beta1_, beta2_, epsilon_;
};

/// Steps the higher harmonics along their gradient, against the size that the colour's gradient
/// usually has. Each view has its own direction, so momentum would add little, and moments for them
/// would be most of a step's memory traffic.
HL_HOST_DEVICE void step_harmonics(const UpdatePlan& plan, const SplatGradient& gradient,
                                   Vec3 second_moment, int degree, SplatColors& colors) {
  const Vec3 step =
      gradient.color * each(second_moment, [&](float mean_square) {
        return -plan.harmonics / (kConstantHarmonic * (std::sqrt(mean_square) + plan.epsilon));
      });
  float basis[kHarmonics];
  harmonics(gradient.direction.x, gradient.direction.y, gradient.direction.z, basis);
  for (int k = 1; k < kHarmonics; ++k) {
    colors.harmonics[k] += step * (k < harmonics_up_to(degree) ? basis[k] : 0);
  }
}

/// Steps a splat that the picture showed. It changes nothing if the gradient is not finite.
HL_HOST_DEVICE void update_splat(const SplatView& view, const UpdatePlan& plan,
                                 const Footprint& footprint, const FootprintGradient& d_footprint,
                                 Splat& splat, Learning& learning) {
  auto& [shape, colors] = splat;
  auto& [m, v, age, usage] = learning;
  const SplatGradient gradient =
      project_backward(view, shape, colors, footprint.color, d_footprint);
  SplatShape d = gradient.shape;
  const float pixel_size = view.pixel_size(view.to_camera(shape.position));
  d.position = d.position * pixel_size;
  const float opacity = opacity_of(shape.opacity_logit);
  d.opacity_logit += plan.opacity_cost * opacity * (1 - opacity);
  const float size = dot(d.position, d.position) + dot(d.log_scale, d.log_scale) +
                     squared_length(d.rotation) + square(d.opacity_logit) +
                     dot(gradient.color, gradient.color);
  if (!(size < 1e30F)) return;

  usage = {usage.views + 1, usage.need + need_of_detail(footprint, d_footprint),
           greater(usage.peak_weight, d_footprint.weight)};
  const SplatAdam adam(plan, ++age);
  adam.step(plan.position * pixel_size, d.position, shape.position, m.position, v.position);
  adam.step(plan.scale, d.log_scale, shape.log_scale, m.log_scale, v.log_scale);
  adam.step(plan.rotation, d.rotation.w, shape.rotation.w, m.rotation.w, v.rotation.w);
  adam.step(plan.rotation, d.rotation.xyz, shape.rotation.xyz, m.rotation.xyz, v.rotation.xyz);
  adam.step(plan.opacity, d.opacity_logit, shape.opacity_logit, m.opacity_logit, v.opacity_logit);
  adam.step(plan.color, gradient.color, colors.harmonics[0], m.color, v.color);
  step_harmonics(plan, gradient, v.color, view.degree, colors);

  shape.rotation = unit(shape.rotation);
  // Beyond the first two limits nothing shows any change, and a splat would take long to come back.
  // One beyond the third lies like fog over the pictures of cameras that pass beside it.
  constexpr float kMaxLogit = 7, kThinnestInPixels = 0.01F, kWidestInRadians = 0.25F;
  shape.opacity_logit = lesser(shape.opacity_logit, kMaxLogit);
  const float thinnest = std::log(kThinnestInPixels * pixel_size);
  const float widest = std::log(kWidestInRadians * length(shape.position - view.position));
  shape.log_scale =
      each(shape.log_scale, [&](float value) { return greater(lesser(value, widest), thinnest); });
}

}  // namespace hashlight::splats
