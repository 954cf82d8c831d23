// Every lens model, as a pair of maps between pixels and rays.
#include "camera/lens.h"

#include <gtest/gtest.h>

#include "camera/lens_names.h"
#include "math/random.h"

namespace hashlight {
namespace {

/// A 4000×3000 camera, with as much distortion as real lenses have.
Intrinsics camera_with(LensModel model, Random& random) {
  const auto about = [&](float size) { return size * (2 * random.uniform() - 1); };
  Intrinsics camera{4000, 3000, 0, 0, 2000 + about(50), 1500 + about(50), {model}};
  Lens& lens = camera.lens;
  camera.fx = sees_sideways(lens) ? 1400 + about(100) : 3000 + about(300);
  camera.fy = camera.fx + about(20);
  // A fisheye's polynomial runs out to 110°, where high powers are large.
  const float fade = sees_sideways(lens) ? 0.1F : 0.5F;
  float size = sees_sideways(lens) ? 0.02F : 0.05F;
  for (float* k : {&lens.k1, &lens.k2, &lens.k3, &lens.k4, &lens.k5, &lens.k6}) {
    *k = about(size);
    size *= fade;
  }
  for (float* small : {&lens.p1, &lens.p2, &lens.s1, &lens.s2, &lens.s3, &lens.s4}) {
    *small = about(5e-4F);
  }
  lens.omega = 0.9F + about(0.3F);
  if (model == LensModel::kFTheta) lens.k1 += 1;
  if (model == LensModel::kPanorama || model == LensModel::kEqualArea) {
    camera = {4000, 3000, 2000 / kPi, model == LensModel::kPanorama ? 3000 / kPi : 1500,
              2000, 1500, {model}};
  }
  return camera;
}

class EachLens : public ::testing::TestWithParam<int> {};

TEST_P(EachLens, ReturnsToItsPixelWithinAHundredth) {
  float worst = 0;
  for (std::uint32_t trial = 0; trial < 5000; ++trial) {
    Random random(GetParam(), trial);
    const Intrinsics camera = camera_with(static_cast<LensModel>(GetParam()), random);
    const Vec2 pixel{0.5F + random.uniform() * 3999, 0.5F + random.uniform() * 2999};
    const Vec3 direction = unproject(camera, pixel);
    ASSERT_NEAR(length(direction), 1, 1e-6) << trial;
    const Vec2 back = project(camera, ray_start(camera, pixel) + direction * 3);
    const float miss = std::hypot(back.x - pixel.x, back.y - pixel.y);
    ASSERT_LT(miss, 0.01) << trial;
    worst = std::max(worst, miss);
  }
  RecordProperty("worst_pixels", std::to_string(worst));
}

INSTANTIATE_TEST_SUITE_P(Lens, EachLens, ::testing::Range(0, int{std::size(kLensModels)}),
                         [](const auto& test) { return std::string(kLensModels[test.param]); });

void expect_ray(const Lens& lens, Vec2 on_plane, Vec3 direction) {
  EXPECT_LT(length(unproject({1, 1, 1, 1, 0, 0, lens}, on_plane) - direction), 1e-5)
      << kLensModels[static_cast<int>(lens.model)];
}

TEST(Lens, PointsWhereItsDefinitionSays) {
  const float half = std::sqrt(0.5F);
  expect_ray({LensModel::kFisheye}, {kPi * 3 / 4, 0}, {half, 0, half});
  expect_ray({.model = LensModel::kFisheye, .k4 = 0.1F}, {0, 1.1F},
             {0, -std::sin(1.0F), -std::cos(1.0F)});
  expect_ray({.model = LensModel::kOpenCv, .k4 = 0.1F}, {1 / 1.1F, 0}, {half, 0, -half});
  expect_ray({.model = LensModel::kFieldOfView, .omega = kPi / 2}, {std::atan(2.0F) * 2 / kPi, 0},
             {half, 0, -half});
  expect_ray({.model = LensModel::kFTheta, .k2 = kPi / 8}, {0, -2}, {0, 1, 0});
  expect_ray({LensModel::kPanorama}, {kPi / 2, -kPi / 4}, {half, half, 0});
  expect_ray({LensModel::kEqualArea}, {kPi, 0.6F}, {0, -0.6F, 0.8F});
}

TEST(Lens, ShowsNothingPastItsEdge) {
  expect_ray({LensModel::kFisheye}, {3.2F, 0}, {});
  expect_ray({LensModel::kPanorama}, {0, 1.6F}, {});
  expect_ray({LensModel::kEqualArea}, {0, -1.1F}, {});
}

}  // namespace
}  // namespace hashlight
