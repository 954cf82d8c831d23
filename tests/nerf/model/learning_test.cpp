// From samples to a weight update: compositing, the losses and Adam.
#include <gtest/gtest.h>

#include <vector>

#include "math/random.h"
#include "nerf/model/batch.h"
#include "train/adam.h"
#include "train/loss.h"

namespace hashlight {
namespace {

constexpr float kStepLength = 0.1F;

/// A ray's samples, with gaps between them.
struct Samples {
  std::vector<RawSample> raw;
  std::vector<Interval> intervals;
  bool hdr;

  Samples(Random& random, bool exponential) : hdr(exponential) {
    float position = 0;
    for (std::uint32_t count = 3 + random.below(10); count > 0; --count) {
      raw.push_back({random.uniform3() * 3 - 2, 5 * random.uniform() - 3});
      position += kStepLength * static_cast<float>(1 + random.below(3));
      intervals.push_back({position, kStepLength});
    }
  }

  ShadedSample shaded(std::size_t i) const { return ShadedSample::from(raw[i], kStepLength, hdr); }

  Segment segment(std::size_t first, std::size_t end) const {
    Segment sum;
    for (std::size_t i = first; i < end; ++i) sum = sum.then(Segment::of(shaded(i), intervals[i]));
    return sum;
  }
};

/// The definitions, summed term by term.
struct DirectSums {
  std::vector<double> weights;
  Vec3d color;
  double transmittance = 1, moment = 0, distortion = 0;

  explicit DirectSums(const Samples& samples) {
    for (std::size_t i = 0; i < samples.raw.size(); ++i) {
      const auto [position, width] = samples.intervals[i];
      const double weight = transmittance * -std::expm1(-double{samples.shaded(i).thickness});
      transmittance -= weight;
      color += samples.shaded(i).color.as<double>() * weight;
      moment += weight * position;
      distortion += weight * weight * width / 3;
      for (std::size_t j = 0; j < i; ++j) {
        distortion += 2 * weight * weights[j] * (position - samples.intervals[j].position);
      }
      weights.push_back(weight);
    }
  }
};

TEST(Composite, SegmentsGiveTheDirectSumsHoweverTheyAreGrouped) {
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    Random random(seed, 0);
    const Samples samples(random, seed % 2 == 0);
    const std::size_t count = samples.raw.size();
    const Segment a = samples.segment(0, count / 3);
    const Segment b = samples.segment(count / 3, count * 2 / 3);
    const Segment c = samples.segment(count * 2 / 3, count);
    const DirectSums direct(samples);
    for (const Segment& total : {a.then(b).then(c), a.then(b.then(c))}) {
      EXPECT_LT(length(total.color.as<double>() - direct.color), 1e-5);
      EXPECT_NEAR(total.transmittance, direct.transmittance, 1e-5);
      EXPECT_NEAR(total.moment, direct.moment, 1e-5);
      EXPECT_NEAR(total.distortion, direct.distortion, 1e-5);
    }
  }
}

TEST(Composite, BackwardAgreesWithFiniteDifferences) {
  constexpr float kStep = 0.01F;
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    Random random(seed, 0);
    const Samples samples(random, seed % 2 == 0);
    RayGradient ray{samples.segment(0, samples.raw.size()), random.uniform3(), {}, 0};
    if (seed < 70) ray.d_color = random.uniform3() - 0.5F;
    if (seed > 30) ray.d_distortion = 2;

    for (std::size_t i = 0; i < samples.raw.size(); ++i) {
      const RawSample along{random.uniform3() - 0.5F, random.uniform() - 0.5F};
      const auto loss_after = [&](float shift) {
        Samples moved = samples;
        moved.raw[i].color += along.color * shift;
        moved.raw[i].log_density += along.log_density * shift;
        const DirectSums sums(moved);
        const Vec3d pixel = sums.color + ray.background.as<double>() * sums.transmittance;
        return dot(ray.d_color.as<double>(), pixel) + ray.d_distortion * sums.distortion;
      };
      const CompositedSample sample{samples.shaded(i), samples.segment(0, i + 1),
                                    static_cast<float>(DirectSums(samples).weights[i])};
      const RawSample gradient = composite_backward(ray, sample, samples.intervals[i], samples.hdr);
      EXPECT_NEAR(dot(gradient.color, along.color) + gradient.log_density * along.log_density,
                  (loss_after(kStep) - loss_after(-kStep)) / (2 * kStep), 2e-5);
    }
  }
}

TEST(Composite, TheSurfaceLossAgreesWithFiniteDifferences) {
  constexpr float kStep = 0.01F;
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    Random random(seed, 0);
    const Samples samples(random, seed % 2 == 0);
    const std::size_t count = samples.raw.size();
    const std::size_t i = random.below(count);
    const Vec3 target = random.uniform3();
    const RayGradient ray{samples.segment(0, count), random.uniform3()};
    const RawSample along{random.uniform3() - 0.5F, random.uniform() - 0.5F};

    const double reaching = samples.segment(0, i).transmittance;
    const auto error = [&](Vec3 color) { return double{dot(color - target, color - target)}; };
    const double passed = error(samples.segment(i + 1, count).rgba().over(ray.background));
    const auto loss_after = [&](float shift) {
      const auto own = ShadedSample::from(samples.raw[i] + along * shift, kStepLength, samples.hdr);
      const double stops = -std::expm1(-double{own.thickness});
      return reaching * (stops * error(own.color) + (1 - stops) * passed);
    };
    const CompositedSample sample{samples.shaded(i), samples.segment(0, i + 1),
                                  static_cast<float>(DirectSums(samples).weights[i])};
    const RawSample gradient = surface_backward(ray, sample, target, samples.hdr);
    EXPECT_NEAR(dot(gradient.color, along.color) + gradient.log_density * along.log_density,
                (loss_after(kStep) - loss_after(-kStep)) / (2 * kStep), 5e-5);
  }
}

TEST(SurfaceLoss, DoesNotThickenASampleThatEndsItsRay) {
  const BatchPlan plan{
      .training = {.distortion = 0}, .min_transmittance = 0.01F, .surface_loss = true};
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    Random random(seed, 0);
    const ShadedSample shaded{random.uniform3(), 5 * std::pow(1000.0F, random.uniform())};
    const Segment total = Segment::of(shaded);
    const TrainingRay ray{.target = random.uniform3(), .background = random.uniform3()};
    const RawSample gradient = plan.sample_gradient(ray, plan.ray_gradient(ray, total),
                                                    {shaded, total, total.opacity()}, 0, 1, false);
    EXPECT_NEAR(gradient.log_density, 0, 1e-5) << shaded.thickness;
  }
}

/// The relative losses take their denominator from `held`, a prediction that does not vary.
double loss(LossType type, double prediction, double target, double held) {
  const double error = std::abs(prediction - target);
  switch (type) {
    case LossType::kL2:
      return error * error;
    case LossType::kL1:
      return error;
    case LossType::kHuber:
      return error < 0.1 ? error * error : 0.2 * error - 0.01;
    case LossType::kMape:
      return error / (held + 0.01);
    case LossType::kSmape:
      return error / ((held + target) / 2 + 0.01);
    case LossType::kLogL1:
      return std::log1p(error);
    case LossType::kRelativeL2:
      return error * error / (held * held + 0.01);
  }
  return NAN;
}

TEST(Loss, DerivativesAgreeWithFiniteDifferences) {
  constexpr double kStep = 1e-7;
  for (std::uint32_t seed = 0; seed < 350; ++seed) {
    Random random(seed, 0);
    const auto type = static_cast<LossType>(seed % 7);
    const float prediction = random.uniform();
    const float target = random.uniform();
    const double change = loss(type, prediction + kStep, target, prediction) -
                          loss(type, prediction - kStep, target, prediction);
    EXPECT_NEAR(loss_derivative(type, prediction, target), change / (2 * kStep), 1e-4);
    EXPECT_EQ(loss_derivative(type, target, target), 0);
  }
}

TEST(Adam, FollowsKingmaAndBa) {
  Random random(1, 0);
  AdamState state{.weight = 1};
  double weight = 1, first = 0, second = 0;
  for (int t = 1; t <= 200; ++t) {
    const float gradient = random.uniform() - 0.3F;
    const double regularized = gradient + 0.1 * weight;
    first = 0.9 * first + 0.1 * regularized;
    second = 0.99 * second + 0.01 * regularized * regularized;
    const double first_bias = 1 - std::pow(0.9, t);
    const double second_bias = 1 - std::pow(0.99, t);
    weight -= 0.01 * (first / first_bias) / std::sqrt(second / second_bias);

    const AdamStep step{.rate = static_cast<float>(0.01 * std::sqrt(second_bias) / first_bias),
                        .beta1 = 0.9F,
                        .beta2 = 0.99F,
                        .epsilon = 1e-15F,
                        .l2 = 0.1F};
    state = step(state, gradient);
    ASSERT_NEAR(state.weight, weight, 1e-5) << "step " << t;
  }
}

}  // namespace
}  // namespace hashlight
