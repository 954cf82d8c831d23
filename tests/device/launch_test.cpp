#include <gtest/gtest.h>

#include "device/choose.h"
#include "device/launch_pacer.h"

namespace hashlight {
namespace {

TEST(LaunchPacer, StartsSmallShrinksAtOnceAndGrowsGradually) {
  LaunchPacer pacer(100, 100'000);
  EXPECT_EQ(pacer.items(), 100);
  pacer.record(1000, 1e-6);
  EXPECT_EQ(pacer.items(), 100'000);
  pacer.record(10, 1);
  EXPECT_EQ(pacer.items(), 100'000);
  pacer.record(10'000, 1);
  EXPECT_NEAR(pacer.items(), 1000, 1);
  pacer.record(10'000, 1e-6);
  EXPECT_GT(pacer.items(), 1000);
  EXPECT_LT(pacer.items(), 2000);
}

TEST(Driver, AnOldOneIsNamedWithTheVersionNeededAndTheRemedy) {
  EXPECT_EQ(driver_obstacle(11040, 12080),
            "the NVIDIA driver supports CUDA 11.4 and this build needs 12.0 or later, so update "
            "the driver");
  EXPECT_EQ(driver_obstacle(0, 12080), "no NVIDIA driver was found");
  EXPECT_EQ(driver_obstacle(12000, 12080), "");
  EXPECT_EQ(driver_obstacle(13000, 12080), "");
}

}  // namespace
}  // namespace hashlight
