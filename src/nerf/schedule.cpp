#include "nerf/schedule.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace hashlight {
namespace {

/// The EMA moves once in several steps, by as much as it would have in all of them. That interval
/// is longer once its window is.
constexpr int kAverageInterval = 4, kLateAverageInterval = 16, kLateSteps = 1024;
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

/// The step that fading schedules go by.
std::int64_t age_at(const TrainingConfig& training, std::int64_t step) {
  return training.settle_steps > 0 ? std::min<std::int64_t>(step, training.settle_steps) : step;
}

/// Weight decay keeps the grid from ever closer fits, but only if the MLPs cannot make up for it.
float mlp_rate_at(const TrainingConfig& training, std::int64_t step) {
  constexpr double kSteepness = 6;
  const double settled = training.settle_steps > 0 ? 1.0 * step / training.settle_steps : 0;
  return static_cast<float>(training.mlp_rate / (1 + std::pow(settled, kSteepness)));
}

double step_decay_factor(const StepDecay& decay, std::int64_t step) {
  step = std::min(step, decay.end);
  if (step < decay.start) return 1;
  const std::int64_t drops = (step - decay.start) / decay.interval + 1;
  return std::pow(decay.base, drops);
}

}  // namespace

float step_scale_at(const Config& config, std::int64_t step) {
  const TrainingConfig& training = config.training;
  return config.marching.step_scale *
         fading(training.early_step_scale, age_at(training, step), training.early_steps);
}

Schedule::Schedule(const Config& config, int extent, std::uint64_t seed)
    : config_(config), extent_(extent), seed_(Random(seed >> 32, seed & UINT32_MAX).bits()) {}

void Schedule::expect_seconds(double seconds) {
  // So short a run would pay for the trial of its poses, and end before refining them paid back.
  constexpr double kSecondsForPoseTrial = 2;
  if (seconds < kSecondsForPoseTrial) config_.training.pose_trial_steps = 0;
}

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

int Schedule::table_size(const TrainingClock& clock) const {
  constexpr int kCached = 19;  // The levels then fit a GPU's cache together.
  const int steps = config_.training.table_steps;
  if (steps == 0) return config_.grid.log2_table_size;
  const auto doublings =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(clock.step / steps)));
  return std::min(kCached + doublings, config_.grid.log2_table_size);
}

int Schedule::batch_size(const TrainingClock& clock) const {
  const TrainingConfig& training = config_.training;
  if (training.first_batch_size == 0) return training.batch_size;
  const double grown =
      training.first_batch_size * std::max(1.0, 1.0 * clock.step / training.batch_steps);
  return static_cast<int>(std::min<double>(grown, training.batch_size));
}

BatchPlan Schedule::batch(const TrainingClock& clock) const {
  TrainingConfig training = config_.training;
  training.batch_size = batch_size(clock);
  training.refine_poses = refines_poses(clock);
  // The priors guide the young field, and then yield to what the colours say.
  const float trust = 1 / (1 + 1.0F * age_at(training, clock.step) / training.stereo_steps);
  training.stereo_depth *= trust;
  training.free_space *= trust;
  if (clock.step < training.distractor_from) training.distractor_error = 0;
  // Until the field has a shape, rays cross much occupied space: long steps let more of them fit.
  const MarchingConfig& marching = config_.marching;
  const float coarseness = fading(training.first_step_scale, clock.step, training.coarse_steps);
  const bool refines = training.refine_poses || training.refine_lens || training.refine_exposure ||
                       training.refine_appearance;
  return {
      .seed = seed_of(clock),
      .training = training,
      .loss = config_.loss,
      .stepper =
          Stepper::of(step_scale_at(config_, clock.step) * coarseness, extent_, marching.sky),
      .min_transmittance = marching.min_transmittance,
      .sky_color = sky_color_,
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
  const float rays = batch_size(clock) / kTypicalSamplesPerRay;
  const float rate = learning_rate(clock);
  const auto adam = [&](float relative_rate, float l2, float decay) {
    return AdamStep{static_cast<float>(rate * relative_rate * bias_correction),
                    optimizer.beta1,
                    optimizer.beta2,
                    optimizer.epsilon * rays,
                    l2 * rays,
                    rate * decay};
  };
  // A batch touches few of a large level's entries twice, so their gradients lose little by
  // waiting.
  const float average = average_share(clock);
  const int sparseness = (1 << table_size(clock)) / batch_size(clock);
  const int turns = average == 0 ? std::clamp(sparseness, 1, training.grid_turns) : 1;
  return {seed_of(clock),
          adam(mlp_rate_at(training, clock.step), optimizer.l2, 0),
          adam(1, 0, training.grid_decay),
          average,
          static_cast<int>(clock.step % turns),
          turns};
}

bool Schedule::refines_poses(const TrainingClock& clock) const {
  return config_.training.refine_poses || clock.step < config_.training.pose_trial_steps;
}

bool Schedule::ends_pose_trial(const TrainingClock& clock) const {
  const TrainingConfig& training = config_.training;
  return !training.refine_poses && clock.step > 0 && clock.step == training.pose_trial_steps;
}

float Schedule::learning_rate(const TrainingClock& clock) const {
  return config_.optimizer.learning_rate * rate_share(clock, config_.training.final_rate);
}

RefinementPlan Schedule::refinement(const TrainingClock& clock) const {
  const TrainingConfig& training = config_.training;
  return {refines_poses(clock),
          training.refine_lens,
          training.refine_exposure,
          training.refine_appearance,
          training.refine_rate * rate_share(clock, kFinalRefiningRate),
          static_cast<float>(batch_size(clock))};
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
  const int interval = steps_done > kLateSteps ? kLateAverageInterval : kAverageInterval;
  if (steps_done % interval != 0) return 0;
  if (config_.optimizer.average_decay == 0) return 1;  // The config has no EMA.
  // The window is a share of the steps at most, so that the first, poor weights soon leave it.
  // Without a budget there is no cooldown to settle the weights, and a long window does that.
  const auto window_of = [&](double share) { return steps_done / (steps_done + 1 / share); };
  double decay = clock.progress ? std::min<double>(config_.optimizer.average_decay, window_of(0.1))
                                : window_of(config_.training.open_average);
  // Once the MLPs stand still, all later grids mean the same to them, and their mean fits the
  // photos' noise less than the latest do.
  const std::int64_t since_settling = steps_done - age_at(config_.training, steps_done);
  if (since_settling > 0) decay = std::max(decay, 1 - 1.0 / since_settling);
  return static_cast<float>(1 - std::pow(decay, interval));
}

}  // namespace hashlight
