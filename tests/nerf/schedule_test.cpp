#include "nerf/schedule.h"

#include <gtest/gtest.h>

namespace hashlight {
namespace {

TrainingClock at(std::int64_t step, std::optional<double> progress) {
  return {step, step, progress};
}

TEST(Schedule, TheRateWarmsUpThenFallsToTheEndOfAnyBudget) {
  const Config config;
  const Schedule schedule(config, 1, 0);
  const float peak = config.optimizer.learning_rate;
  EXPECT_LT(schedule.learning_rate(at(0, 0)), peak / 2);
  for (const std::int64_t budget : {10'000, 1'000'000}) {
    EXPECT_FLOAT_EQ(schedule.learning_rate(at(budget / 20, 0.05)), peak);
    EXPECT_NEAR(schedule.learning_rate(at(budget, 1)), peak * config.training.final_rate, 1e-8);
  }
}

TEST(Schedule, WithoutABudgetTheRateKeepsFallingButNeverStops) {
  const Schedule schedule(Config{}, 1, 0);
  const float late = schedule.learning_rate(at(1'000'000, std::nullopt));
  EXPECT_LT(late, schedule.learning_rate(at(100'000, std::nullopt)));
  EXPECT_GT(late, 0);
}

TEST(Schedule, TheTableTheBatchAndTheSamplingGrowToWhatTheConfigSays) {
  Config config;
  config.grid.log2_table_size = 22;
  config.training = {.batch_size = 4000, .first_batch_size = 1000, .batch_steps = 100};
  config.training.table_steps = 100;
  config.training.early_step_scale = 3;
  const Schedule schedule(config, 1, 0);
  for (const auto& [step, table, batch] :
       {std::array{0, 19, 1000}, {250, 21, 2500}, {9000, 22, 4000}}) {
    EXPECT_EQ(schedule.table_size(at(step, 0)), table);
    EXPECT_EQ(schedule.batch(at(step, 0)).training.batch_size, batch);
  }
  EXPECT_FLOAT_EQ(step_scale_at(config, 0), 3);
  EXPECT_FLOAT_EQ(step_scale_at(config, config.training.early_steps), 1);
}

TEST(Schedule, StepDecayDropsAtItsStartAndAfterEachInterval) {
  Config config;
  config.optimizer.learning_rate = 1;
  config.optimizer.step_decay =
      StepDecay{.start = 2000, .interval = 1000, .end = 3500, .base = 0.5F};
  const Schedule schedule(config, 1, 0);
  EXPECT_FLOAT_EQ(schedule.learning_rate(at(1999, 0)), 1);
  EXPECT_FLOAT_EQ(schedule.learning_rate(at(2000, 0)), 0.5F);
  EXPECT_FLOAT_EQ(schedule.learning_rate(at(3000, 0)), 0.25F);
  EXPECT_FLOAT_EQ(schedule.learning_rate(at(9000, 0)), 0.25F);
}

TEST(Schedule, TheAverageForgetsAtTheConfiguredRate) {
  Config config;
  config.optimizer.average_decay = 0.95F;
  const Schedule schedule(config, 1, 0);
  double kept = 1;
  for (int step = 1024; step < 1088; ++step) kept *= 1 - schedule.update(at(step, 0)).average_share;
  EXPECT_NEAR(kept, std::pow(0.95, 64), 1e-5);
}

TEST(Schedule, WithoutAnEmaNothingIsAveragedWithOrWithoutABudget) {
  const Schedule schedule(Config{}, 1, 0);
  EXPECT_EQ(schedule.update(at(1023, 0)).average_share, 1);
  EXPECT_EQ(schedule.update(at(1023, std::nullopt)).average_share, 1);
}

TEST(Schedule, OccupancyIsRefreshedLessOftenAndLessKindlyWithAge) {
  const Schedule schedule(Config{}, 1, 0);
  const auto refreshes = [&](int first) {
    int count = 0;
    for (int step = first; step < first + 256; ++step)
      count += schedule.refresh(at(step, 0)) ? 1 : 0;
    return count;
  };
  EXPECT_EQ(refreshes(1), 16);
  EXPECT_EQ(refreshes(100'000), 4);
  EXPECT_GT(schedule.refresh(at(16, 0)).value_or(OccupancyRefresh{}).gain, 10);
  EXPECT_EQ(schedule.refresh(at(6400, 0)).value_or(OccupancyRefresh{.gain = 0}).gain, 1);
}

TEST(Schedule, AfterGrowthEmptyCellsStayEmptyAndTheOthersMayComeAndGo) {
  Config config;
  config.training.growth_steps = 1000;
  const Schedule schedule(config, 1, 0);
  const float threshold = config.marching.occupancy_threshold;
  const auto after_probing = [&](int step, float thickness, float density) {
    const OccupancyRefresh refresh = schedule.refresh(at(step, 0)).value_or(OccupancyRefresh{});
    return refresh.probes({}, 0, thickness, 1) ? refresh.updated(thickness, density) : thickness;
  };
  EXPECT_GT(after_probing(960, threshold / 2, 1000), threshold);
  EXPECT_LT(after_probing(1024, threshold / 2, 1000), threshold);

  const float emptied = after_probing(1024, 1.01F * threshold, 0);
  EXPECT_LE(emptied, threshold);
  EXPECT_GT(after_probing(2048, emptied, 1000), threshold);
}

TEST(Schedule, ASettledModelChangesOnlyItsGrid) {
  Config config;
  config.training.early_step_scale = 3;
  config.training.settle_steps = 1000;
  const Schedule schedule(config, 1, 0);
  const UpdatePlan early = schedule.update(at(400, 0)), late = schedule.update(at(4000, 0));
  EXPECT_GT(early.matrices.rate, 0.99F * early.grid.rate);
  EXPECT_LT(late.matrices.rate, 0.001F * late.grid.rate);
  EXPECT_GT(late.grid.rate, 0.9F * early.grid.rate);

  const BatchPlan settled = schedule.batch(at(1000, 0)), later = schedule.batch(at(9000, 0));
  EXPECT_EQ(later.stepper.min_step, settled.stepper.min_step);
  EXPECT_EQ(later.training.stereo_depth, settled.training.stereo_depth);
  EXPECT_LT(settled.training.stereo_depth, schedule.batch(at(400, 0)).training.stereo_depth);
}

TEST(Schedule, ASettledModelAveragesAllItsLaterSteps) {
  Config config;
  config.optimizer.average_decay = 0.95F;
  config.training.settle_steps = 2000;
  const Schedule schedule(config, 1, 0);
  double first_half = 1;  // Its share of the average, halfway from settling to the end.
  for (int step = 6000; step < 10'000; ++step) {
    first_half *= 1 - schedule.update(at(step, 0)).average_share;
  }
  EXPECT_NEAR(first_half, 0.5, 0.01);
}

TEST(Schedule, CorrectionsSettleEvenIfTheModelsRateStaysHigh) {
  Config config;
  config.training.final_rate = 1;
  const Schedule schedule(config, 1, 0);
  EXPECT_FLOAT_EQ(schedule.learning_rate(at(1000, 1)), config.optimizer.learning_rate);
  EXPECT_LT(schedule.refinement(at(1000, 1)).rate, 0.05F);
}

TEST(Schedule, StepsAlongRaysShrinkToTheModelsOwn) {
  const Schedule schedule(Config{}, 1, 0);
  EXPECT_GT(schedule.batch(at(0, 0)).stepper.min_step, 2 * kBaseStep);
  EXPECT_FLOAT_EQ(schedule.batch(at(100'000, 1)).stepper.min_step, kBaseStep);
}

}  // namespace
}  // namespace hashlight
