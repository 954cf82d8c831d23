#include "device/memory.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <utility>

#include "support/errors.h"

namespace hashlight {
namespace {

using testing::fails_with;

constexpr std::size_t kMib = 1 << 20;

bool device_has_room() { return true; }

TEST(MemoryBudget, KeepsToTheLowestLimitAndRemembersItsPeak) {
  MemoryBudget budget;
  const MemoryBudget::Limit wide(budget, 100 * kMib);
  {
    const MemoryBudget::Limit narrow(budget, 10 * kMib);
    budget.charge(8 * kMib, device_has_room);
    EXPECT_TRUE(
        fails_with("at least 3 MiB more", [&] { budget.charge(5 * kMib, device_has_room); }));
    EXPECT_EQ(budget.room(), 2 * kMib);
  }
  budget.refund(8 * kMib);
  EXPECT_EQ(budget.room(), 100 * kMib);
  EXPECT_EQ(budget.peak(), 8 * kMib);
}

TEST(MemoryBudget, EvictsOnlyWhatIsIdleAndOnlyWhenShort) {
  MemoryBudget budget;
  const MemoryBudget::Limit limit(budget, 10 * kMib);
  std::size_t photos = 6 * kMib;
  budget.charge(photos, device_has_room);
  MemoryBudget::Evictable evictable(budget, [&] { budget.refund(std::exchange(photos, 0)); });

  budget.charge(2 * kMib, device_has_room);
  EXPECT_GT(photos, 0);
  {
    const std::scoped_lock in_use(evictable);
    EXPECT_TRUE(fails_with("--max_device_mib", [&] { budget.charge(5 * kMib, device_has_room); }));
  }
  budget.charge(5 * kMib, device_has_room);
  EXPECT_EQ(photos, 0);
  EXPECT_EQ(budget.room(), 3 * kMib);
}

TEST(MemoryBudget, EvictsForAFullCardTooAndChargesNothingOnFailure) {
  MemoryBudget budget;
  EXPECT_TRUE(
      fails_with("close other GPU programs", [&] { budget.charge(1, [] { return false; }); }));
  EXPECT_EQ(budget.room(), SIZE_MAX);

  bool evicted = false;
  const MemoryBudget::Evictable evictable(budget, [&] { evicted = true; });
  budget.charge(kMib, [&] { return evicted; });
  EXPECT_EQ(budget.peak(), kMib);
}

TEST(MemoryBudget, AnEvictionThatFailsIsTriedAgain) {
  MemoryBudget budget;
  const MemoryBudget::Evictable evictable(budget, [] { throw Error("stuck"); });
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_TRUE(fails_with("stuck", [&] { budget.charge(1, [] { return false; }); }));
  }
}

}  // namespace
}  // namespace hashlight
