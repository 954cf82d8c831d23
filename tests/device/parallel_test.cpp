#include "device/parallel.h"

#include <gtest/gtest.h>

#include <new>

#include "device/stage_timer.h"
#include "device/team.h"

namespace hashlight {
namespace {

TEST(Parallel, EachIndexIsVisitedOnce) {
  for (const std::size_t count : {0, 1, 7, 8, 9, 1000}) {
    std::vector<int> visits(count);
    parallel_for(count, 8, [&](std::size_t i) { ++visits[i]; });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

TEST(Parallel, SumsAddUp) {
  EXPECT_EQ(parallel_sum(1001, 16, [](std::size_t i) { return static_cast<double>(i); }), 500500);
}

TEST(Parallel, AnExceptionReachesTheCaller) {
  const auto fail_at_last = [](std::size_t i) {
    if (i == 99) throw std::bad_alloc();
  };
  EXPECT_THROW(parallel_for(100, 1, fail_at_last, 3), std::bad_alloc);
  EXPECT_THROW(cpu::Team().each([](int /*worker*/) { throw std::bad_alloc(); }), std::bad_alloc);
}

TEST(StageTimer, SumsStagesByNameWhileItIsOn) {
  StageTimer timer;
  timer.run("unseen", [] {});
  timer.set_on(true);
  for (const char* name : {"rays", "loss", "rays"}) timer.add(name, 2);
  ASSERT_EQ(timer.stages().size(), 2U);
  EXPECT_EQ(timer.stages()[0].calls, 2);
  EXPECT_EQ(timer.stages()[0].seconds, 4);
}

}  // namespace
}  // namespace hashlight
