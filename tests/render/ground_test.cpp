#include "render/ground.h"

#include <gtest/gtest.h>

#include "math/random.h"
#include "support/shapes_model.h"

namespace hashlight {
namespace {

using testing::cameras_around;
using testing::ShapesModel;

constexpr Vec3d kUp{0, 0, 1};

TEST(Ground, IsTheFloorUnderATableHoweverTheSceneIsTurned) {
  for (int seed = 0; seed < 4; ++seed) {
    const Mat3d turn = rotation_of_euler_degrees(Random(7, seed).uniform3().as<double>() * 360);
    const Vec3d shift{5, -3, 2};
    ShapesModel model;
    model.shapes = {{shift, 30, turn * kUp},
                    {shift + turn * kUp * 0.7, 0.7, turn * kUp},
                    {shift + turn * kUp, 0.3}};
    model.placement.up = turn * normalize(Vec3d{0.3, 0, 1});  // The cameras' up is off.
    model.set_crop(CropBox{shift + turn * kUp});              // It leaves the floor out.
    std::vector<Camera> views = cameras_around({0, 0, 0.8}, 3, 2, 8);
    for (Camera& view : views) {
      view.pose = {turn * view.pose.rotation, turn * view.pose.position + shift};
    }

    const std::optional<Ground> ground = find_ground(Survey::of(model, views));
    ASSERT_TRUE(ground);
    EXPECT_LT(length(ground->up - turn * kUp), 1e-3);
    EXPECT_LT(length(ground->origin - shift), 0.05);
    EXPECT_TRUE(model.crop());
  }
}

TEST(Ground, IsNotAWallSoTheCamerasUpStandsIn) {
  ShapesModel model;
  model.shapes = {{{}, 0.7, {1, 0, 0}}, {{}, 0.5}};
  const Survey survey = Survey::of(model, cameras_around({}, 3, 0.5, 6, 50));
  EXPECT_FALSE(find_ground(survey));
  const Ground stand_in = ground_by_cameras(survey);
  EXPECT_EQ(stand_in.up, kUp);
  EXPECT_NEAR(stand_in.origin.z, -0.7, 0.05);
}

TEST(Ground, IsFoundFromTheHomeViewAloneAndNotInAnEmptyModel) {
  ShapesModel model;
  EXPECT_FALSE(find_ground(model, nullptr));
  model.shapes = {{{0, 0, -1}, 30, kUp}};
  EXPECT_NEAR(find_ground(model, nullptr).value().origin.z, -1, 1e-4);
}

}  // namespace
}  // namespace hashlight
