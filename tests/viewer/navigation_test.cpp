#include "viewer/navigation.h"

#include <gtest/gtest.h>

#include "core/random.h"
#include "scene/lens.h"

namespace hashlight {
namespace {

/// A dataset far from its origin, with z up, seen level from 400 units along −y.
constexpr Vec3d kMiddle{5e6, -2e6, 30};
constexpr int kSide = 200;

Orbit start() {
  Framing framing;
  framing.scale = 0.01;
  framing.offset = Vec3d{0.5, 0.5, 0.5} - kMiddle * framing.scale;
  const Pose pose{{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, kMiddle + Vec3d{0, -400, 0}};
  return {{{80, 60, 70, 70, 40, 30, {}}, pose}, framing};
}

Pose pose_of(const Orbit& orbit) { return orbit.camera(kSide, kSide).pose; }

Vec2 on_screen(const Orbit& orbit, Vec3d point) {
  const Camera camera = orbit.camera(kSide, kSide);
  const Vec3d local = transpose(camera.pose.rotation) * (point - camera.pose.position);
  return project(camera.intrinsics, local.as<float>());
}

TEST(Orbit, StartsAimedAtTheMiddleOfTheScene) {
  EXPECT_LT(length(start().target() - kMiddle), 1e-6);
}

TEST(Orbit, ACameraThatLooksAwayStillGetsATargetInFront) {
  const Pose outward{{}, {0, 0, -3}};
  const Orbit orbit({{80, 60, 70, 70, 40, 30, {}}, outward}, {});
  EXPECT_LT(orbit.target().z, -3);
}

TEST(Orbit, TheNearSideOfTheSceneFollowsADrag) {
  const Vec3d near_side = kMiddle + Vec3d{0, -50, 0};
  Orbit orbit = start();
  orbit.turn({0.05F, 0.05F});
  EXPECT_GT(on_screen(orbit, near_side).x, kSide / 2 + 1);
  EXPECT_GT(on_screen(orbit, near_side).y, kSide / 2 + 1);
}

TEST(Orbit, TurningKeepsTheTargetTheDistanceAndTheHorizon) {
  Orbit orbit = start();
  Random random(3, 0);
  for (int drag = 0; drag < 500; ++drag) {
    orbit.turn({2 * random.uniform() - 1, 2 * random.uniform() - 1});
    const Pose pose = pose_of(orbit);
    ASSERT_LT(length(orbit.target() - kMiddle), 1e-4);
    ASSERT_NEAR(length(pose.position - kMiddle), 400, 1e-4);
    ASSERT_NEAR(pose.rotation.x.z, 0, 1e-9);
    ASSERT_GT(pose.rotation.y.z, -1e-9) << "upside down";
  }
}

TEST(Orbit, PanningKeepsTheTargetUnderThePointer) {
  Orbit orbit = start();
  orbit.turn({0.3F, 0.1F});
  orbit.pan({0.25F, -0.125F});
  EXPECT_NEAR(on_screen(orbit, kMiddle).x, kSide * (0.5 + 0.25), 1e-2);
  EXPECT_NEAR(on_screen(orbit, kMiddle).y, kSide * (0.5 - 0.125), 1e-2);
}

TEST(Orbit, ZoomingIsReversibleAndNeverPassesTheTarget) {
  Orbit orbit = start();
  orbit.zoom(3);
  EXPECT_LT(length(pose_of(orbit).position - kMiddle), 399);
  orbit.zoom(-3);
  EXPECT_NEAR(length(pose_of(orbit).position - kMiddle), 400, 1e-4);
  orbit.zoom(1e6F);
  EXPECT_LT(pose_of(orbit).position.y, kMiddle.y - 0.01);
}

}  // namespace
}  // namespace hashlight
