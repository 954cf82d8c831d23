#include "math/random.h"

#include <gtest/gtest.h>

#include <array>

namespace hashlight {
namespace {

TEST(Random, NeighbouringStreamsAreUniformAndIndependent) {
  constexpr int kDraws = 64000;
  std::array<int, 64> counts{};
  for (std::uint32_t i = 0; i < kDraws; ++i) {
    const auto first = static_cast<std::uint32_t>(Random(1, i).uniform() * 4);
    ++counts.at(first * 16 + Random(1, i + 1).below(4) * 4 + Random(2, i).below(4));
  }
  for (const int count : counts) EXPECT_NEAR(count, 1000, 130);
}

}  // namespace
}  // namespace hashlight
