#include "session/live/task_watch.h"

#include <gtest/gtest.h>

#include "hashlight/error.h"

namespace hashlight::live {
namespace {

TEST(TaskWatchTest, EachStageGetsItsOwnEstimateUntilItIsCancelled) {
  TaskWatch watch("Opening");
  watch.hear_at("placing cameras", 0, 100);
  watch.hear_at("placing cameras (2 of 40 placed)", 0.05, 100.5);
  EXPECT_FALSE(watch.progress().seconds_left);
  watch.hear_at("placing cameras (10 of 40 placed)", 0.25, 110);
  EXPECT_EQ(watch.progress().seconds_left, 30);
  watch.hear_at("placing cameras", 0, 120);  // Another attempt.
  watch.hear_at("placing cameras", 0.5, 124);
  EXPECT_EQ(watch.progress().seconds_left, 4);
  watch.hear_at("reading photos", 0.75, 130);
  EXPECT_FALSE(watch.progress().seconds_left);
  watch.cancel();
  EXPECT_THROW(watch.hear("reading photos", 1), Error);
}

}  // namespace
}  // namespace hashlight::live
