#include "train/view_field.h"

#include <gtest/gtest.h>

#include "math/random.h"

namespace hashlight {
namespace {

Vec3 on_ring(float angle) { return {std::cos(angle), std::sin(angle), 0}; }

template <typename Value>
ViewField around_ring(Value value) {
  std::vector<ViewField::Sample> samples;
  for (int i = 0; i < 63; ++i) {
    const float angle = 0.1F * static_cast<float>(i);
    samples.push_back({on_ring(angle), -on_ring(angle), value(angle)});
  }
  return ViewField::fit(samples, 1);
}

TEST(ViewField, InterpolatesValuesThatFollowTheView) {
  const ViewField field = around_ring(on_ring);
  for (const float angle : {0.05F, 1.23F, 4.56F}) {
    EXPECT_LT(length(field.at(on_ring(angle), -on_ring(angle)) - on_ring(angle)), 0.03F);
  }
  EXPECT_LT(length(field.at({50, 0, 0}, {0, 0, 1})), 1e-3F);
}

TEST(ViewField, KeepsRandomValuesToTheirOwnViews) {
  Random random(3, 0);
  const ViewField field = around_ring([&](float /*angle*/) { return random.uniform3() - 0.5F; });
  float between = 0;
  for (const auto& [position, forward, value] : field.samples) {
    EXPECT_LT(length(field.at(position, forward) - value), 1e-3F);
    const Vec3 halfway = on_ring(std::atan2(position.y, position.x) + 0.05F);
    between += length(field.at(halfway, -halfway)) / 63;
  }
  EXPECT_LT(between, 0.25F);  // The values themselves are about 0.5 long.
}

TEST(ViewField, OfZerosIsEmpty) {
  const ViewField field = around_ring([](float /*angle*/) { return Vec3{}; });
  EXPECT_TRUE(field.samples.empty());
  EXPECT_EQ(field.at({}, {0, 0, 1}), Vec3{});
}

}  // namespace
}  // namespace hashlight
