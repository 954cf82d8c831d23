#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "math/random.h"
#include "reconstruct/pairs.h"

namespace hashlight::testing {
namespace {

/// The descriptors of `count` points in a row, as the picture numbered `view` has them.
SiftDescriptors descriptors_from(int first, int count, int view) {
  SiftDescriptors descriptors(count);
  for (int i = 0; i < count; ++i) {
    Random point(first + i, 0), noise(first + i, 1 + view);
    std::array<double, sizeof(SiftDescriptor)> values{};
    double norm = 0;
    for (double& value : values) {
      value = std::pow(point.uniform(), 4) + 0.1 * noise.uniform();
      norm += value * value;
    }
    std::ranges::transform(values, descriptors[i].begin(), [&](double value) {
      return std::lround(512 * value / std::sqrt(norm));
    });
  }
  return descriptors;
}

TEST(Matching, FindsWhatTwoPicturesShareAndNothingAmbiguous) {
  SiftDescriptors second = descriptors_from(100, 300, 1);
  second.push_back(second[0]);
  const std::vector<FeatureMatch> matches = match_features(descriptors_from(0, 380, 0), second);
  EXPECT_EQ(matches.size(), 279);
  for (const auto& [a, b] : matches) EXPECT_EQ(a, b + 100);
  EXPECT_TRUE(match_features({}, second).empty());
  EXPECT_TRUE(match_features(second, {}).empty());
}

TEST(PicturePairs, PicturesOutOfOrderAreJoinedByTheirLooks) {
  constexpr int kCount = 41;
  const auto place_of = [](int picture) { return picture * 17 % kCount; };
  std::vector<SiftDescriptors> pictures(kCount + 1);  // The last has no features.
  for (int i = 0; i < kCount; ++i) pictures[i] = descriptors_from(30 * place_of(i), 100, i);
  const PicturePairs pairs =
      likely_pairs(visual_similarities(pictures), std::vector<std::optional<Vec3d>>(kCount + 1));
  EXPECT_LE(pairs.size(), 10 * pictures.size());
  for (int a = 0; a < kCount; ++a) {
    for (int b = a + 1; b < kCount; ++b) {
      EXPECT_TRUE(std::abs(place_of(a) - place_of(b)) != 1 || pairs.contains({a, b}));
    }
  }
}

TEST(PicturePairs, GpsJoinsTheRowsOfASurveyAndStragglersGetMore) {
  const Affinities alike(60, std::vector<float>(60));
  std::vector<std::optional<Vec3d>> places(60);
  for (int i = 0; i < 60; ++i) places[i] = Vec3i{i % 20, i / 20, 0}.as<double>();
  const PicturePairs pairs = likely_pairs(alike, places);
  for (int i = 0; i < 40; ++i)
    EXPECT_TRUE(pairs.contains({i, i + 20}) && pairs.contains({i, i + 1}));
  EXPECT_EQ(further_pairs(alike, std::array{7}).size(), 50);
}

TEST(PicturePairs, OnlyWeakOnesThatAreFarApartAreDoubtful) {
  MatchCounts pairs{{{0, 1}, 300}, {{0, 2}, 20},   {{20, 21}, 300},
                    {{0, 20}, 60}, {{1, 21}, 200}, {{0, 30}, 20}};
  EXPECT_EQ(take_doubtful_pairs(pairs), (MatchCounts{{{0, 20}, 60}}));
  EXPECT_EQ(pairs.size(), 5);
}

}  // namespace
}  // namespace hashlight::testing
