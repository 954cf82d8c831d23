#include "train/distractors.h"

#include <gtest/gtest.h>

namespace hashlight {
namespace {

TEST(Distractors, AreWrongPixelsInTilesThatStayWrong) {
  const auto distractors = Distractors::above(10, 0.002F);
  float detailed = 0, occluded = 0;
  for (int pixel = 0; pixel < 100; ++pixel) {
    detailed = Distractors::updated(detailed, pixel % 20 == 0 ? 0.1F : 0.001F);
    occluded = Distractors::updated(occluded, 0.1F);
  }
  EXPECT_EQ(distractors.trust(detailed, 0.1F), 1);
  EXPECT_EQ(distractors.trust(occluded, 0.001F), 1);
  EXPECT_LT(distractors.trust(occluded, 0.1F), 0.1F);
  EXPECT_EQ(Distractors::above(0, 0.002F).trust(occluded, 0.1F), 1);
  EXPECT_EQ(Distractors::above(10, 1e-6F).trust(0.005F, 0.1F), 1);
}

}  // namespace
}  // namespace hashlight
