#include "video/automatic_path.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "math/random.h"
#include "scene/sightings.h"
#include "support/shapes_model.h"

namespace hashlight {
namespace {

using testing::cameras_around;
using testing::looking_at;
using testing::ShapesModel;

std::vector<Keyframe> moments_of(const CameraPath& path) {
  std::vector<Keyframe> moments;
  for (int i = 0; i < 100; ++i) moments.push_back(path.at(path.seconds() * i / 100));
  return moments;
}

TEST(AutomaticPath, GoesAroundWhatThePhotosSurround) {
  ShapesModel model;
  model.shapes = {{{0, 0, 1}, 0.8}};
  const CameraPath path = automatic_path(model, cameras_around({0, 0, 1}, 3, 2, 12), 16.0 / 9);
  EXPECT_TRUE(path.loop);
  EXPECT_NEAR(path.seconds(), 8, 1e-9);
  EXPECT_LT(length(path.at(0).pose.position - Vec3d{3, 0, 2}), 0.05);
  EXPECT_LT(length(path.at(4).pose.position - Vec3d{-3, 0, 2}), 0.05);
  EXPECT_NEAR(path.keys.front().field_of_view, 43.6, 0.1) << "nothing unseen is in sight";
}

TEST(AutomaticPath, SweepsBeforeAWallAndShowsNoMoreOfItThanThePhotos) {
  ShapesModel model;
  model.shapes = {{{}, 100, {1, 0, 0}}};
  std::vector<Camera> views;
  for (int i = 0; i < 15; ++i) {
    const Vec3d place{4, 0.25 * (i % 5 - 2), 0.2 * (i % 3 - 1)};
    views.push_back(looking_at(place - Vec3d{1, 0, 0}, place));
  }
  const CameraPath path = automatic_path(model, views, 2.4);
  double leftmost = 0, unseen = 0;
  for (const Keyframe& key : moments_of(path)) {
    leftmost = std::min(leftmost, key.pose.position.y);
    EXPECT_LT(length(key.pose.position - Vec3d{4, 0, 0}), 0.6);
    for (const Vec3d point : model.render_surface(camera_of(key, 24, 10)).points) {
      unseen +=
          std::ranges::none_of(views, [&](const Camera& view) { return in_view(view, point); });
    }
  }
  EXPECT_LT(leftmost, -0.2);
  EXPECT_LT(unseen / (100 * 24 * 10), 0.02) << "it aims at 1%, by coarse pictures";
}

TEST(AutomaticPath, FollowsAWalkWithoutItsJolts) {
  ShapesModel model;
  model.shapes = {{{0, 2, 0}, 100, {0, -1, 0}}};
  std::vector<Camera> views;
  for (int i = 0; i < 80; ++i) {
    const Vec3d place = Vec3d{0.2 * i, 0, 0} + (Random(3, i).uniform3().as<double>() - 0.5) * 0.2;
    views.push_back(looking_at({0.2 * i, 2, 0}, place));
  }
  views.push_back(looking_at({50, 2, 0}, {50, 0, 0}));  // A stray photo.
  const CameraPath path = automatic_path(model, views, 1);
  EXPECT_FALSE(path.loop);
  EXPECT_LT(path.keys.front().pose.position.x, 1);
  EXPECT_NEAR(path.keys.back().pose.position.x, 15.5, 0.6);
  for (const Keyframe& key : moments_of(path)) {
    EXPECT_LT(std::abs(key.pose.position.z), 0.07);
    EXPECT_LT(std::abs(key.pose.rotation.x.z), 1e-3) << "the horizon is level";
  }
}

TEST(AutomaticPath, KeepsOutOfWhatLiesBetweenThePhotos) {
  ShapesModel model;
  const ShapesModel::Shape lamp{{-3, 0, 1}, 0.5};
  model.shapes = {{{}, 0.8}, lamp};
  std::vector<Camera> views = cameras_around({}, 3.2, 0, 12);
  for (const Camera& above : cameras_around({}, 2.5, 2, 12)) views.push_back(above);
  for (const Keyframe& key : moments_of(automatic_path(model, views, 1))) {
    EXPECT_GT(length(key.pose.position - lamp.center), lamp.radius);
  }
}

TEST(AutomaticPath, IsFiniteForAnyFewCameras) {
  ShapesModel model;
  model.shapes = {{{}, 0.5}};
  for (int seed = 0; seed < 24; ++seed) {
    Random random(5, seed);
    const auto place = [&] { return (random.uniform3().as<double>() - 0.5) * 6; };
    std::vector<Camera> views;
    for (int i = 0; i <= seed % 6; ++i) {
      // Some stand on one spot, and some look straight down.
      views.push_back(seed % 4 == 0   ? looking_at({}, {0, 0, 3}, {0, 1, 0})
                      : seed % 4 == 1 ? looking_at(place(), {1, 1, 1})
                                      : looking_at(seed % 4 == 2 ? place() : Vec3d{}, place()));
    }
    for (const Keyframe& key : moments_of(automatic_path(model, views, 1.5))) {
      ASSERT_TRUE(std::isfinite(length(key.pose.position) + key.field_of_view)) << seed;
      ASSERT_NEAR(length(key.pose.rotation.x), 1, 1e-6) << seed;
    }
  }
}

}  // namespace
}  // namespace hashlight
