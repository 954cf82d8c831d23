#include "device/gpu.h"

#include <gtest/gtest.h>

#include "support/errors.h"

namespace hashlight {
namespace {

using testing::fails_with;

TEST(GpuChoice, NamesTheGpusThatExist) {
  GpuChoice choice;
  EXPECT_TRUE(fails_with("no GPU 4: CUDA offers GPUs 0 to 3", [&] { choice.choose(4, {4}); }));
  EXPECT_TRUE(fails_with("no GPU -1: CUDA offers only GPU 0", [&] { choice.choose(-1, {1}); }));
  EXPECT_TRUE(fails_with("no GPU 0: no driver", [&] { choice.choose(0, {0, "no driver"}); }));
  EXPECT_FALSE(choice.chosen());
}

TEST(GpuChoice, MayChangeUntilWorkBegins) {
  GpuChoice choice;
  choice.choose(1, {4});
  choice.choose(3, {4});
  EXPECT_EQ(choice.settle(0), 3);
  choice.choose(3, {4});
  EXPECT_TRUE(fails_with("already works on GPU 3", [&] { choice.choose(1, {4}); }));
  EXPECT_EQ(choice.chosen(), 3);
}

TEST(GpuChoice, WithoutAChoiceAllThreadsFollowTheFirst) {
  GpuChoice choice;
  EXPECT_EQ(choice.settle(2), 2);
  EXPECT_EQ(choice.settle(0), 2);
  EXPECT_FALSE(choice.chosen());
  EXPECT_TRUE(fails_with("already works on GPU 2", [&] { choice.choose(0, {4}); }));
}

}  // namespace
}  // namespace hashlight
