#include "nerf/starting_model.h"

#include <gtest/gtest.h>

namespace hashlight {
namespace {

/// Grey photos of one pixel.
TestbedSetup capture_of(int photos, int extent, bool cut_out = false) {
  Scene scene;
  scene.framing.extent = extent;
  Frame frame;
  frame.camera.intrinsics = {1, 1, 1, 1};
  frame.photo = {1, 1, {}, cut_out, {128, 128, 128, 255}};
  scene.frames.assign(photos, frame);
  return {.scene = std::make_shared<const Scene>(std::move(scene))};
}

Config config_on_card(const TestbedSetup& setup, std::size_t gib = 24) {
  return starting_model(setup, {.cuda = true, .device_bytes = gib << 30}).model.info.config;
}

TEST(StartingModel, TheTableGrowsWithThePhotosOfAWideSceneAsFarAsTheCardAllows) {
  EXPECT_EQ(config_on_card(capture_of(50, 16)).grid.log2_table_size, 19);
  EXPECT_EQ(config_on_card(capture_of(100, 16)).grid.log2_table_size, 21);
  EXPECT_EQ(config_on_card(capture_of(1000, 16)).grid.log2_table_size, 22);
  EXPECT_EQ(config_on_card(capture_of(1000, 16), 4).grid.log2_table_size, 21);
  EXPECT_EQ(config_on_card(capture_of(1000, 1)).grid.log2_table_size, 20);

  TestbedSetup limited = capture_of(1000, 16);
  limited.max_device_mib = 2000;
  EXPECT_EQ(config_on_card(limited).grid.log2_table_size, 19);
}

TEST(StartingModel, ANamedNetworkOrSizeIsTakenAsItIs) {
  TestbedSetup setup = capture_of(1000, 16);
  setup.network = "gpu";
  EXPECT_EQ(config_on_card(setup).grid.log2_table_size, 19);
  setup.network = "default";
  setup.overrides = {"encoding.log2_hashmap_size=15"};
  EXPECT_EQ(config_on_card(setup).grid.log2_table_size, 15);
}

TEST(StartingModel, OnlyPhotosWithoutAlphaHaveASkyAndATrialOfTheirPoses) {
  EXPECT_GT(config_on_card(capture_of(10, 16, false)).training.pose_trial_steps, 0);
  EXPECT_EQ(config_on_card(capture_of(10, 16, true)).training.pose_trial_steps, 0);
  EXPECT_TRUE(config_on_card(capture_of(10, 16, false)).marching.sky);
  EXPECT_FALSE(config_on_card(capture_of(10, 16, true)).marching.sky);
}

TEST(StartingModel, AChosenBatchOrChoiceAboutPosesHoldsFromTheFirstStep) {
  TestbedSetup setup = capture_of(10, 16);
  setup.overrides = {"training.batch_size=1048576", "training.refine_poses=false"};
  EXPECT_EQ(config_on_card(setup).training.first_batch_size, 0);
  EXPECT_EQ(config_on_card(setup).training.pose_trial_steps, 0);
  setup.overrides.insert(setup.overrides.begin(), "training.first_batch_size=4096");
  EXPECT_EQ(config_on_card(setup).training.first_batch_size, 4096);
}

TEST(StartingModel, APlaceInFewPhotosSettles) {
  EXPECT_GT(config_on_card(capture_of(40, 16)).training.settle_steps, 0);
  EXPECT_EQ(config_on_card(capture_of(200, 16)).training.settle_steps, 0);
}

TEST(StartingModel, OnlyACutOutObjectKeepsGrowing) {
  EXPECT_EQ(config_on_card(capture_of(10, 1, true)).training.growth_steps, 0);
  EXPECT_GT(config_on_card(capture_of(10, 1, false)).training.growth_steps, 0);
  EXPECT_GT(config_on_card(capture_of(10, 16, true)).training.growth_steps, 0);
}

}  // namespace
}  // namespace hashlight
