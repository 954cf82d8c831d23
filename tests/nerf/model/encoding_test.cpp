// The hash grid and the harmonics.
#include <gtest/gtest.h>

#include <array>
#include <numbers>

#include "math/random.h"
#include "nerf/model/layout.h"
#include "support/errors.h"

namespace hashlight {
namespace {

/// With 2^19 entries a level, from a resolution of 16.
Config grid_of(int levels, int features) {
  Config config;
  config.grid.levels = levels;
  config.grid.features = features;
  config.grid.log2_table_size = 19;
  config.grid.base_resolution = 16;
  return config;
}

TEST(Layout, GridSizesEqualTinyCudaNns) {
  Config config = grid_of(16, 2);
  EXPECT_EQ(NetworkLayout(config, 1).grid_size(), 12'196'240U);
  config.grid.finest_resolution = 1024;
  EXPECT_EQ(NetworkLayout(config, 1).grid_size(), 11'445'040U);
  config.grid.per_level_scale = 1.5F;
  EXPECT_EQ(NetworkLayout(config, 1).grid_size(), 13'026'992U);
}

TEST(Layout, GridSizesEqualInstantNgpsInLargerScenes) {
  const struct {
    int extent;
    std::size_t eight_by_four, sixteen_by_two;
  } rows[] = {{1, 11'681'792, 12'196'240},
              {4, 12'855'296, 13'074'912},
              {16, 13'041'664, 13'623'184},
              {128, 13'647'872, 14'110'032}};
  for (const auto& row : rows) {
    EXPECT_EQ(NetworkLayout(grid_of(8, 4), row.extent).grid_size(), row.eight_by_four);
    EXPECT_EQ(NetworkLayout(grid_of(16, 2), row.extent).grid_size(), row.sixteen_by_two);
  }
  EXPECT_EQ(NetworkLayout(grid_of(16, 2), 8).levels[3].scale, 62.999996F);
}

TEST(Layout, MatricesAreInInstantNgpsOrder) {
  const NetworkLayout layout(grid_of(8, 4), 1);
  EXPECT_EQ(layout.density.at(1).offset, 2048U);
  EXPECT_EQ(layout.color.at(0).offset, 3072U);
  EXPECT_EQ(layout.color.at(2).offset, 9216U);
  EXPECT_EQ(layout.grid_offset, 10240U);
}

TEST(Layout, AGridTooLargeToIndexIsRefused) {
  Config config = grid_of(16, 2);
  config.grid.dense = true;
  EXPECT_TRUE(testing::fails_with("2^30 values", [&] { NetworkLayout(config, 1); }));
}

TEST(Grid, WeightsSumToOneAndEntriesStayInTheirLevel) {
  for (std::uint32_t seed = 0; seed < 2000; ++seed) {
    Random random(seed, 0);
    Config config = grid_of(4, 2);
    config.grid.log2_table_size = 3 + static_cast<int>(random.below(17));
    config.grid.base_resolution = 1 + static_cast<int>(random.below(16));
    config.grid.per_level_scale = 1 + 4 * random.uniform();
    // Many points are on the cube's faces, where dense levels spill over.
    const Vec3 point =
        each(random.uniform3(), [](float v) { return clamp(2 * v - 0.3F, 0.F, 1.F); });
    for (const GridLevel& level : NetworkLayout(config, 1).levels) {
      const GridCell cell(level, point);
      float sum = 0;
      for (std::uint32_t corner = 0; corner < 8; ++corner) {
        ASSERT_LT(cell.entry(level, corner) - level.offset, level.size) << "seed " << seed;
        ASSERT_GE(cell.weight(corner), 0);
        sum += cell.weight(corner);
      }
      ASSERT_NEAR(sum, 1, 1e-6);
    }
  }
}

TEST(Grid, InterpolatesALinearFieldAndItsGradientExactly) {
  const GridLevel level = NetworkLayout(grid_of(8, 4), 1).levels[1];
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    Random random(seed, 0);
    const Vec3 point = random.uniform3();
    const Vec3 slope = random.uniform3();
    const GridCell cell(level, point);
    float value = 0;
    Vec3 gradient;
    for (std::uint32_t c = 0; c < 8; ++c) {
      const auto vertex = cell.first + Vector3<std::uint32_t>{c & 1, c >> 1 & 1, c >> 2};
      const float at_vertex = dot(slope, (vertex.as<float>() - 0.5F) / level.scale);
      value += cell.weight(c) * at_vertex;
      gradient += cell.weight_gradient(level, c) * at_vertex;
    }
    EXPECT_NEAR(value, dot(slope, point), 1e-5);
    EXPECT_LT(length(gradient - slope), 1e-4);
  }
}

std::array<float, kHarmonics> harmonics_of(Vec3 direction) {
  std::array<float, kHarmonics> values{};
  harmonics(direction.x, direction.y, direction.z, values.data());
  return values;
}

TEST(Harmonics, AreOrthonormal) {
  constexpr int kPoints = 4000;  // On a Fibonacci spiral.
  double products[kHarmonics][kHarmonics] = {};
  for (int n = 0; n < kPoints; ++n) {
    const double z = (2 * n + 1.0) / kPoints - 1;
    const double radius = std::sqrt(1 - z * z);
    const double angle = 2 * std::numbers::pi * std::numbers::phi * n;
    const auto values =
        harmonics_of(Vec3d{radius * std::cos(angle), radius * std::sin(angle), z}.as<float>());
    for (int i = 0; i < kHarmonics; ++i) {
      for (int j = 0; j < kHarmonics; ++j) products[i][j] += values[i] * values[j];
    }
  }
  for (int i = 0; i < kHarmonics; ++i) {
    for (int j = 0; j < kHarmonics; ++j) {
      EXPECT_NEAR(products[i][j] * 4 * std::numbers::pi / kPoints, i == j, 1e-3) << i << ", " << j;
    }
  }
}

TEST(Harmonics, BackwardAgreesWithFiniteDifferences) {
  constexpr float kStep = 4e-3F;
  for (std::uint32_t seed = 0; seed < 160; ++seed) {
    Random random(seed, 0);
    const Vec3 direction = normalize(random.uniform3() - 0.5F);
    const Vec3 along = random.uniform3() - 0.5F;
    const std::uint32_t i = seed % kHarmonics;
    std::array<float, kHarmonics> d_harmonics{};
    d_harmonics[i] = 1;
    const float change =
        harmonics_of(direction + along * kStep)[i] - harmonics_of(direction - along * kStep)[i];
    EXPECT_NEAR(dot(harmonics_backward(direction, d_harmonics.data()), along), change / (2 * kStep),
                2e-4);
  }
}

}  // namespace
}  // namespace hashlight
