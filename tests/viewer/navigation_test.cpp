#include "viewer/state/navigation.h"

#include <gtest/gtest.h>

#include "camera/lens.h"
#include "camera/sub_camera.h"
#include "math/random.h"
#include "math/rotation.h"
#include "viewer/state/photo_browser.h"

namespace hashlight::viewer {
namespace {

/// A dataset far from its origin, with z up, seen level from 400 units along −y.
constexpr Vec3d kMiddle{5e6, -2e6, 30};
constexpr int kSide = 200;

Navigation start() {
  Framing framing;
  framing.scale = 0.01;
  framing.offset = Vec3d{0.5, 0.5, 0.5} - kMiddle * framing.scale;
  const Pose pose{{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, kMiddle + Vec3d{0, -400, 0}};
  return {{{80, 60, 70, 70, 40, 30, {}}, pose}, framing};
}

Pose pose_of(const Navigation& orbit) { return orbit.pose(); }

Vec2 on_screen(Navigation orbit, Vec3d point) {
  orbit.glide(1e9);
  const Camera camera = orbit.camera(kSide, kSide, orbit.optics.lens);
  const Vec3d local = transpose(camera.pose.rotation) * (point - camera.pose.position);
  return project(camera.intrinsics, local.as<float>());
}

TEST(Navigation, StartsAimedAtTheMiddleOfTheScene) {
  EXPECT_LT(length(start().target() - kMiddle), 1e-6);
}

TEST(Navigation, ACameraThatLooksAwayStillGetsATargetInFront) {
  const Pose outward{{}, {0, 0, -3}};
  const Navigation orbit({{80, 60, 70, 70, 40, 30, {}}, outward}, {});
  EXPECT_LT(orbit.target().z, -3);
}

TEST(Navigation, TheNearSideOfTheSceneFollowsADrag) {
  const Vec3d near_side = kMiddle + Vec3d{0, -50, 0};
  Navigation orbit = start();
  orbit.turn({0.05F, 0.05F});
  EXPECT_GT(on_screen(orbit, near_side).x, kSide / 2 + 1);
  EXPECT_GT(on_screen(orbit, near_side).y, kSide / 2 + 1);
}

TEST(Navigation, TurningKeepsTheTargetTheDistanceAndTheHorizon) {
  Navigation orbit = start();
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

TEST(Navigation, PanningKeepsTheTargetUnderThePointer) {
  Navigation orbit = start();
  orbit.turn({0.3F, 0.1F});
  orbit.pan({0.25F, -0.125F});
  EXPECT_NEAR(on_screen(orbit, kMiddle).x, kSide * (0.5 + 0.25), 1e-2);
  EXPECT_NEAR(on_screen(orbit, kMiddle).y, kSide * (0.5 - 0.125), 1e-2);
}

TEST(Navigation, ZoomingIsReversibleAndNeverPassesTheTarget) {
  Navigation orbit = start();
  orbit.zoom(3);
  EXPECT_LT(length(pose_of(orbit).position - kMiddle), 399);
  orbit.zoom(-3);
  EXPECT_NEAR(length(pose_of(orbit).position - kMiddle), 400, 1e-4);
  orbit.zoom(1e6F);
  EXPECT_LT(pose_of(orbit).position.y, kMiddle.y - 0.01);
}

TEST(Navigation, ATiltedFirstPhotoGivesALevelView) {
  const Pose tilted{turn_about({0, 1, 0}, 0.4) * pose_of(start()).rotation, {0, -4, 0}};
  const Navigation navigation({{80, 60, 70, 70, 40, 30, {}}, tilted}, {});
  EXPECT_NEAR(navigation.pose().rotation.x.z, 0, 1e-9);
}

TEST(Navigation, FlyingTurnsOnTheSpotAndRisesAlongTheScenesUp) {
  Navigation flight = start();
  flight.flying = true;
  flight.turn({0.3F, 0.2F});
  EXPECT_EQ(flight.pose().position, start().pose().position);
  flight.fly({0, 1, 0}, 0.5);
  EXPECT_LT(length(flight.pose().position - start().pose().position - Vec3d{0, 0, 50}), 1e-6);
}

TEST(Navigation, AimingCentresAPointThroughAnyLens) {
  Random random(7, 0);
  for (const LensModel lens :
       {LensModel::kPinhole, LensModel::kOrthographic, LensModel::kPanorama}) {
    Navigation navigation = start();
    navigation.optics.lens = lens;
    for (int click = 0; click < 50; ++click) {
      const Vec3d point =
          kMiddle + Vec3d{random.uniform(), random.uniform(), random.uniform()} * 90;
      navigation.aim_at(point);
      ASSERT_LT(length(navigation.target() - point), 1e-4);
      ASSERT_NEAR(on_screen(navigation, point).x, kSide / 2.0, 1e-2);
      ASSERT_NEAR(navigation.pose().rotation.x.z, 0, 1e-9);
    }
  }
}

TEST(Navigation, AnOrthographicViewShowsTheTargetsPlaneInTheSameSize) {
  Navigation navigation = start();
  const Vec3d beside = kMiddle + Vec3d{40, 0, 0};
  const float x = on_screen(navigation, beside).x;
  navigation.optics.lens = LensModel::kOrthographic;
  EXPECT_NEAR(on_screen(navigation, beside + Vec3d{0, 200, 0}).x, x, 1e-2);
}

TEST(Navigation, AGlideArrives) {
  Navigation navigation = start();
  navigation.turn({1, 0});
  navigation.glide(0.01);
  EXPECT_TRUE(navigation.gliding());
  for (int frame = 0; frame < 60; ++frame) navigation.glide(1.0 / 60);
  EXPECT_FALSE(navigation.gliding());
}

TEST(Cameras, APartSeesWhatTheWholeDoes) {
  const Camera whole{{200, 100, 150, 160, 90, 55, {}}, {}};
  const Vec3 ray = unproject(whole.intrinsics, {30.5F, 70.5F});
  EXPECT_LT(length(unproject(part_of(whole, 30, 70, 1, 1).intrinsics, {0.5F, 0.5F}) - ray), 1e-6);
  EXPECT_LT(length(unproject(resized(whole, 400, 50).intrinsics, {61, 35.25F}) - ray), 1e-6);
}

TEST(PhotoBrowser, ComparesAtTheNearestPhotoUntilTheCameraLeaves) {
  Navigation navigation = start();
  auto scene = std::make_shared<Scene>();
  for (int photo = 0; photo < 4; ++photo) {
    navigation.glide(1e9);
    scene->frames.push_back({.camera = navigation.camera(80, 60, LensModel::kPinhole)});
    navigation.turn({0.3F, 0});
  }
  PhotoBrowser photos(scene, navigation);
  photos.toggle(PhotoView::kWipe);
  EXPECT_EQ(photos.compared().get(), &scene->frames[3]);
  photos.step(1);
  EXPECT_EQ(photos.compared().get(), &scene->frames.front());
  navigation.zoom(1);
  EXPECT_EQ(photos.compared(), nullptr);
  photos.step(1);
  EXPECT_EQ(photos.current(), &scene->frames.front());
  EXPECT_EQ(photos.view(), PhotoView::kRender);
}

}  // namespace
}  // namespace hashlight::viewer
