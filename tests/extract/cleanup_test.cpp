#include "hashlight/cleanup.h"

#include <algorithm>

#include "nerf/model/config_file.h"
#include "nerf/model/layout.h"
#include "nerf/model/occupancy.h"
#include "nerf/snapshot/snapshot.h"
#include "support/files.h"

namespace hashlight {
namespace {

/// An untrained network is fog everywhere, so it shows whatever cells are planted in it. The
/// dataset's frame is the model's, and has two cascades.
class PlantedFog : public ::testing::Test {
 protected:
  PlantedFog() {
    model_.info.config = load_config("cpu", std::vector<std::string>{"marching.sky=false"});
    model_.info.framing.extent = 2;
    model_.info.home_view = camera_at(0);
    model_.weights = initial_weights({model_.info.config, 2}, 1);
    model_.occupancy.assign(shape_.cells(), 0);
    plant_ball(kBody, 0.35F);
  }

  /// On a circle of radius 0.95 around the body, looking at it.
  static Camera camera_at(double angle) {
    const Vec3d back{std::sin(angle), 0, std::cos(angle)};
    return {{32, 32, 32, 32, 16, 16},
            {{cross(Vec3d{0, 1, 0}, back), {0, 1, 0}, back}, kBody.as<double>() + back * 0.95}};
  }

  void plant_ball(Vec3 center, float radius) {
    for (int i = 0; i < shape_.cells(); ++i) {
      const OccupancyCell cell = shape_.cell(i);
      const bool within = length(shape_.point(cell, {0.5F, 0.5F, 0.5F}) - center) < radius;
      if (within && !shape_.is_covered(cell)) model_.occupancy[i] = 1;
    }
  }

  std::unique_ptr<Testbed> open() const {
    save_snapshot(folder / "fog.hlight", model_);
    return reopen();
  }
  std::unique_ptr<Testbed> reopen() const {
    return std::make_unique<Testbed>(TestbedSetup{.snapshot = folder / "fog.hlight"});
  }

  static bool is_there(Testbed& testbed, Vec3 point) {
    return testbed.densities(std::vector{point.as<double>()})[0] > 0;
  }
  static float opacity(Testbed& testbed) {
    float sum = 0;
    for (const Rgba& pixel : testbed.render(camera_at(0)).pixels) sum += pixel.alpha;
    return sum;
  }

  static constexpr Vec3 kBody{0.5F, 0.5F, 0.5F};
  testing::ScratchDir folder;

 private:
  OccupancyShape shape_ = OccupancyShape::of(64, 2);
  Model model_;
};

TEST_F(PlantedFog, SmallPiecesGoForGoodAndUndoBringsThemBack) {
  const float clean = opacity(*open());
  const std::vector<Vec3> planted{{0.6F, 0.6F, 0.95F}, {0.1F, 0.9F, 0.2F}, {0.4F, 0.5F, 1.2F}};
  for (const Vec3 center : planted) plant_ball(center, 0.05F);
  const auto testbed = open();
  const float dirty = opacity(*testbed);
  ASSERT_GT(dirty, clean * 1.01F);

  const std::vector<ErasedCell> erased = testbed->erase(find_floaters(*testbed, nullptr).cells);
  for (const Vec3 center : planted) EXPECT_FALSE(is_there(*testbed, center));
  EXPECT_FLOAT_EQ(opacity(*testbed), clean);
  EXPECT_EQ(find_floaters(*testbed, nullptr).occupied, 0U);
  testbed->save_snapshot(folder / "fog.hlight");
  EXPECT_FLOAT_EQ(opacity(*reopen()), clean);

  testbed->restore(erased);
  EXPECT_FLOAT_EQ(opacity(*testbed), dirty);
}

TEST_F(PlantedFog, LargePiecesAndLimbsIntoTheNextCascadeStay) {
  plant_ball({0.15F, 0.15F, 0.15F}, 0.13F);
  for (int step = 0; step < 10; ++step) plant_ball({0.85F + 0.03F * step, 0.5F, 0.5F}, 0.035F);
  const auto testbed = open();
  ASSERT_TRUE(is_there(*testbed, {1.1F, 0.5F, 0.5F}));
  EXPECT_EQ(find_floaters(*testbed, nullptr).occupied, 0U);
}

TEST_F(PlantedFog, WhatHangsBeforeOneTrainingCameraGoesWhateverItsSize) {
  const Vec3 veil{0.5F, 0.5F, 1.3F};
  plant_ball(veil, 0.06F);
  Scene scene;
  for (const double angle : {0.0, 1.2, 1.5, 1.8, -1.2, -1.5}) {
    scene.frames.push_back({.camera = camera_at(angle)});
  }
  for (const double angle : {0.01, 0.02}) {
    scene.frames.push_back({.split = Split::kTest, .camera = camera_at(angle)});
  }
  const auto testbed = open();
  EXPECT_EQ(find_floaters(*testbed, nullptr, {.max_share = 0}).occupied, 0U);
  testbed->erase(find_floaters(*testbed, &scene, {.max_share = 0}).cells);
  EXPECT_FALSE(is_there(*testbed, veil));
  EXPECT_TRUE(is_there(*testbed, {0.5F, 0.5F, 0.82F}));
}

TEST_F(PlantedFog, TheEraserClearsItsBallAndLittleMore) {
  const auto testbed = open();
  testbed->erase(cells_in_ball(*testbed, kBody.as<double>(), 0.1));
  EXPECT_FALSE(is_there(*testbed, kBody + 0.057F));
  EXPECT_TRUE(is_there(*testbed, kBody + 0.08F));
  EXPECT_EQ(cells_in_ball(*testbed, {1.21, 0.51, 0.51}, 0).size(), 1U);
  EXPECT_TRUE(cells_in_ball(*testbed, {9, 9, 9}, 1).empty());
}

}  // namespace
}  // namespace hashlight
