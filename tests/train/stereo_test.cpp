// Stereo matching of a floor that is plain but for thin lines, under a blue sky.
#include "train/stereo/stereo.h"

#include <algorithm>
#include "math/random.h"
#include "support/cuda.h"

namespace hashlight {
namespace {

class Stereo : public ::testing::TestWithParam<bool> {
 protected:
  static constexpr int kSide = 160, kPhotos = 5;
  static constexpr float kHeight = 0.6F;

  void SetUp() override {
    if (GetParam()) {
      SKIP_WITHOUT_GPU();
    }
    for (int i = 0; i < kPhotos; ++i) {
      const Vec3 position{0.12F * static_cast<float>(i), kHeight, 0};
      const RayCamera camera{{kSide, kSide, 120, 120, kSide / 2.0F, 40}, {}, position};
      std::vector<std::uint8_t>& bytes = pixels_.emplace_back();
      for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
          const Vec3 color = seen_along(camera.ray_through({x + 0.5F, y + 0.5F})) * 255;
          for (const float value : {color.x, color.y, color.z, 255.0F}) {
            bytes.push_back(static_cast<std::uint8_t>(value));
          }
        }
      }
      photos_.push_back({.camera = camera, .bytes = bytes.data()});
    }
  }

  static Vec3 seen_along(const Ray& ray) {
    if (ray.direction.y >= 0) return {0.5F, 0.7F, 0.95F};
    const Vec3 point = ray.at(kHeight / -ray.direction.y);
    float shade = 0.7F;
    for (std::uint32_t line = 0; line < 12; ++line) {
      Random random(line, 1);
      const float across =
          point.x - 3 * random.uniform() + 1.2F + (point.z + 1.2F) * (2 * random.uniform() - 1);
      shade -= 0.15F * std::exp(-square(across / 0.015F));
    }
    return Vec3{1, 0.9F, 0.8F} * shade;
  }

  DepthPriors find(int most_photos, std::span<const Vec3> points = {}) const {
    return find_depth_priors(photos_, points, {GetParam(), most_photos, 1.2F, {0, 1, 0}});
  }

  static float total_confidence(const DepthPriors& priors) {
    float sum = 0;
    for (const DepthPrior& tile : priors.tiles) sum += tile.confidence;
    return sum;
  }

  std::vector<std::vector<std::uint8_t>> pixels_;
  std::vector<TrainingPhoto> photos_;
};

TEST_P(Stereo, FindsThePlainFloorBetweenItsLinesAndTheSky) {
  const DepthPriors priors = find(kPhotos);
  ASSERT_GT(priors.points.size(), 500);
  const auto on_floor = [](Vec3 point) { return std::abs(point.y) < 0.05F; };
  EXPECT_GT(std::ranges::count_if(priors.points, on_floor), 0.9 * priors.points.size());

  int floor_tiles = 0, found = 0, too_far = 0;
  for (int tile = 0; tile < kTilesPerPhoto; ++tile) {
    const TilePoint point = TilePoint::center_of(tile);
    const DepthPrior prior = priors.view().at(kPhotos / 2, point);
    if (point.row() < 7) {
      EXPECT_EQ(prior.free_depth, DepthPrior::kSky);
    }
    if (point.row() < 16) continue;
    const float depth = kHeight * 120 / (point.at.y * kSide / kTilesAlong - 40);
    ++floor_tiles;
    found += prior.confidence > 0.2F && std::abs(prior.depth(point) / depth - 1) < 0.05F ? 1 : 0;
    too_far += prior.free_depth > depth ? 1 : 0;
  }
  EXPECT_GT(found, 0.8 * floor_tiles);
  EXPECT_LT(too_far, 0.02 * floor_tiles);
}

TEST_P(Stereo, TakesSparsePointsThatThePhotosAgreeOn) {
  const auto confidence_with_points_at = [&](float height) {
    std::vector<Vec3> points;
    for (std::uint32_t i = 0; i < 20'000; ++i) {
      const Vec3 place = Random(3, i).uniform3();
      points.push_back({4 * place.x - 2, height, -0.5F - 3 * place.z});
    }
    return total_confidence(find(kPhotos, points));
  };
  const float alone = total_confidence(find(kPhotos));
  EXPECT_GT(confidence_with_points_at(0), 1.03F * alone);
  EXPECT_LE(confidence_with_points_at(0.3F), alone);
}

TEST_P(Stereo, TellsTheColorOfTheSky) {
  EXPECT_LT(length(find(kPhotos).sky_color - seen_along({{}, {0, 1, 0}})), 0.02F);
}

TEST_P(Stereo, KnowsNothingFromOneSpotOrWhenOff) {
  EXPECT_EQ(find(0).view().at(0, {}).free_depth, 0);
  for (TrainingPhoto& photo : photos_) photo = photos_.front();
  const DepthPriors priors = find(2);
  EXPECT_TRUE(priors.points.empty());
  EXPECT_EQ(priors.stride, 3);
  EXPECT_EQ(priors.view().at(3, TilePoint::center_of(kTilesPerPhoto - 1)).confidence, 0);
}

INSTANTIATE_TEST_SUITE_P(Backends, Stereo, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "Cuda" : "Cpu"; });

}  // namespace
}  // namespace hashlight
