// OpenCV's lens.
#include <gtest/gtest.h>

#include "camera/lens.h"
#include "math/random.h"

namespace hashlight::testing {
namespace {

Intrinsics random_camera(Random& random) {
  const auto within = [&](float limit) { return (2 * random.uniform() - 1) * limit; };
  const Lens lens{LensModel::kOpenCv, within(0.1F),   within(0.03F),
                  within(0.01F),      within(0.005F), within(0.005F)};
  return {1920, 1080, 1600 + within(300), 1600 + within(300), 960 + within(40), 540 + within(40),
          lens};
}

TEST(Lens, ProjectionInvertsUnprojection) {
  for (std::uint32_t trial = 0; trial < 5000; ++trial) {
    Random random(1, trial);
    Intrinsics camera = random_camera(random);
    if (trial % 5 == 0) camera.lens = {};
    const Vec2 pixel{random.uniform() * 1920, random.uniform() * 1080};
    const Vec3 direction = unproject(camera, pixel);
    const Vec2 back = project(camera, direction * 3);
    ASSERT_NEAR(length(direction), 1, 1e-6);
    ASSERT_LT(std::hypot(back.x - pixel.x, back.y - pixel.y), 0.01) << trial;
  }
}

TEST(Lens, FollowsOpenCvsFormulaWithYUp) {
  const Intrinsics camera{
      200, 100, 100, 200, 90, 40, {LensModel::kOpenCv, 0.1F, 0.2F, 0.4F, 0.01F, 0.02F}};
  // x = 0.3 and y = 0.4 (down) give r² = 0.25 and a radial factor of 1.04375.
  const Vec2 pixel = project(camera, {0.6F, -0.8F, -2});
  EXPECT_NEAR(pixel.x, 90 + 100 * (0.313125 + 0.0024 + 0.0086), 1e-4);
  EXPECT_NEAR(pixel.y, 40 + 200 * (0.4175 + 0.0048 + 0.0057), 1e-4);
}

TEST(Lens, GivesAFiniteRayWhereItFoldsBack) {
  const Intrinsics camera{200, 200, 50, 50, 100, 100, {LensModel::kOpenCv, -0.5F}};
  for (int x = 0; x < 200; ++x) {
    EXPECT_NEAR(length(unproject(camera, {static_cast<float>(x), 3})), 1, 1e-6) << x;
  }
}

}  // namespace
}  // namespace hashlight::testing
