#include "nerf/schedule.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace hashlight {
namespace {

/// The running average moves once in this many steps, by as much as it would have in all of them.
constexpr int kAverageInterval = 4;
/// A cell keeps half of its thickness in a refresh at this step, and never more than the decay.
constexpr float kYoungSteps = 64;
constexpr float kOccupancyDecay = 0.95F;
constexpr std::int64_t kMaxRefreshSlowdown = 4;
/// A step's gradient is the sum over its rays, but configs state L2 weights against their mean.
constexpr float kTypicalSamplesPerRay = 16;
/// No running average settles the photos' corrections, so their rate falls this far in any case.
constexpr float kFinalRefiningRate = 0.03F;

/// Falls geometrically from `first` to 1 over `steps`.
float fading(float first, std::int64_t step, int steps) {
  return step < steps ? std::pow(first, 1 - 1.0F * step / steps) : 1;
}

double step_decay_factor(const StepDecay& decay, std::int64_t step) {
  step = std::min(step, decay.end);
  if (step < decay.start) return 1;
  const std::int64_t drops = (step - decay.start) / decay.interval + 1;
  return std::pow(decay.base, drops);
}

}  // namespace

Schedule::Schedule(const Config& config, int extent, std::uint64_t seed)
    : config_(config), extent_(extent), seed_(Random(seed >> 32, seed & UINT32_MAX).bits()) {}

std::optional<OccupancyRefresh> Schedule::refresh(const TrainingClock& clock) const {
  const TrainingConfig& training = config_.training;
  // A settled field needs fewer refreshes.
  const auto settled = static_cast<std::uint64_t>(clock.step / training.occupancy_steps);
  const auto slowdown = std::min<std::int64_t>(std::bit_floor(settled + 1), kMaxRefreshSlowdown);
  const std::int64_t interval = training.occupancy_interval * slowdown;
  if (clock.step == 0 || clock.step % interval != 0) return std::nullopt;

  // A young field changes fast, so the grid forgets fast. And real photos first give a faint fog,
  // which would be pruned whole if its density were taken at face value.
  const auto age = static_cast<float>(clock.step);
  // What an old field grows in empty space is nearly always a floater that fits one photo's noise.
  const bool grown = training.growth_steps > 0 && clock.step >= training.growth_steps;
  return OccupancyRefresh{
      .round = static_cast<std::uint32_t>(clock.step / interval),
      .decay = std::min(kOccupancyDecay, age / (age + kYoungSteps)),
      .gain = fading(training.occupancy_gain, clock.step, training.occupancy_steps),
      .floor = grown ? config_.marching.occupancy_threshold : 0};
}

BatchPlan Schedule::batch(const TrainingClock& clock) const {
  // Until the field has a shape, rays cross much occupied space: long steps let more of them fit.
  const TrainingConfig& training = config_.training;
  const MarchingConfig& marching = config_.marching;
  const float coarseness = fading(training.first_step_scale, clock.step, training.coarse_steps);
  const bool refines = training.refine_poses || training.refine_lens || training.refine_exposure ||
                       training.refine_appearance;
  return {
      .seed = seed_of(clock),
      .training = training,
      .loss = config_.loss,
      .stepper = Stepper::of(marching.step_scale * coarseness, extent_),
      .min_transmittance = marching.min_transmittance,
      .near_distance = training.near_distance * camera_distance_,
      .surface_loss = clock.step >= training.surface_from && clock.step < training.surface_until,
      .photo_gradients = refines && clock.step >= training.refine_from &&
                         clock.step % training.refine_interval == 0};
}

UpdatePlan Schedule::update(const TrainingClock& clock) const {
  const OptimizerConfig& optimizer = config_.optimizer;
  const TrainingConfig& training = config_.training;
  const auto steps = static_cast<double>(clock.optimizer_step + 1);
  const double bias_correction = adam_bias_correction(optimizer.beta1, optimizer.beta2, steps);
  const float rays = training.batch_size / kTypicalSamplesPerRay;
  const float rate = learning_rate(clock);
  const auto adam = [&](float relative_rate, float l2, float decay) {
    return AdamStep{static_cast<float>(rate * relative_rate * bias_correction),
                    optimizer.beta1,
                    optimizer.beta2,
                    optimizer.epsilon * rays,
                    l2 * rays,
                    rate * decay};
  };
  return {seed_of(clock), adam(training.mlp_rate, optimizer.l2, 0), adam(1, 0, training.grid_decay),
          average_share(clock)};
}

float Schedule::learning_rate(const TrainingClock& clock) const {
  return config_.optimizer.learning_rate * rate_share(clock, config_.training.final_rate);
}

RefinementPlan Schedule::refinement(const TrainingClock& clock) const {
  const TrainingConfig& training = config_.training;
  return {training.refine_poses,
          training.refine_lens,
          training.refine_exposure,
          training.refine_appearance,
          training.refine_rate * rate_share(clock, kFinalRefiningRate),
          static_cast<float>(training.batch_size)};
}

float Schedule::rate_share(const TrainingClock& clock, float final_share) const {
  const TrainingConfig& training = config_.training;
  double rate = std::min(1.0, (clock.optimizer_step + 1.0) / (training.warmup_steps + 1.0));
  if (const auto& decay = config_.optimizer.step_decay) {
    rate *= step_decay_factor(*decay, clock.step);
  }
  if (!clock.progress)
    return static_cast<float>(rate / std::sqrt(1 + 1.0 * clock.step / training.open_steps));
  const double left = std::min(1.0, (1 - *clock.progress) / std::max(training.cooldown, 1e-6F));
  return static_cast<float>(rate * mix(final_share, 1, static_cast<float>(left)));
}

std::uint32_t Schedule::seed_of(const TrainingClock& clock) const {
  return Random(seed_, static_cast<std::uint32_t>(clock.step)).bits();
}

float Schedule::average_share(const TrainingClock& clock) const {
  const std::int64_t steps_done = clock.step + 1;
  if (steps_done <= kAverageInterval) return 1;
  if (steps_done % kAverageInterval != 0) return 0;
  if (config_.optimizer.average_decay == 0) return 1;  // The config has no EMA.
  // The window is a share of the steps at most, so that the first, poor weights soon leave it.
  // Without a budget there is no cooldown to settle the weights, and a long window does that.
  const auto window_of = [&](double share) { return steps_done / (steps_done + 1 / share); };
  const double decay = clock.progress
                           ? std::min<double>(config_.optimizer.average_decay, window_of(0.1))
                           : window_of(config_.training.open_average);
  return static_cast<float>(1 - std::pow(decay, kAverageInterval));
}

}  // namespace hashlight
