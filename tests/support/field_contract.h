// The tests that every `Field` must pass, beside those of a `Renderable`; see engine_contract.h.
#pragma once

#include <cmath>

#include "hashlight/meshing.h"
#include "support/engine_contract.h"

namespace hashlight::testing {

template <typename Engine>
class FieldContract : public EngineContract<Engine> {};
TYPED_TEST_SUITE_P(FieldContract);

TYPED_TEST_P(FieldContract, IsDenseAndColouredWhereItsSurfaceIs) {
  const std::unique_ptr<Field> field = this->ready_model();
  const Camera& camera = this->frame.camera;
  const SurfaceMap surface = field->render_surface(camera);
  std::vector<Vec3d> points;
  std::vector<Vec3> directions;
  for (std::size_t i = 0; i < surface.depths.size(); ++i) {
    if (surface.depths[i] == 0) continue;
    points.push_back(surface.points[i]);
    directions.push_back(normalize(points.back() - camera.pose.position).as<float>());
  }
  const std::vector<float> densities = field->densities(points);
  ASSERT_EQ(densities.size(), points.size());
  EXPECT_GT(std::ranges::count_if(densities, [](float d) { return d > 0; }), 0.8 * points.size());
  const std::vector<Vec3> colors = field->colors(points, directions);
  ASSERT_EQ(colors.size(), points.size());
  for (const Vec3 color : colors) EXPECT_TRUE(color.x >= 0 && color.x <= 1) << color.x;
  EXPECT_FALSE(field->occupied_cells().cells.empty());

  field->set_crop(CropBox{.center = {100, 100, 100}});
  EXPECT_EQ(field->densities(points), std::vector<float>(points.size()));
}

TYPED_TEST_P(FieldContract, DepthToAHigherTransmittanceIsNearer) {
  const std::unique_ptr<Field> field = this->ready_model();
  const Camera& camera = this->frame.camera;
  const std::vector<float> median = field->render_depth(camera).depths;
  EXPECT_EQ(field->render_depth_to(kSurfaceTransmittance, camera).depths, median);
  const std::vector<float> outer = field->render_depth_to(0.9F, camera).depths;
  ASSERT_EQ(outer.size(), median.size());
  ASSERT_GT(std::ranges::max(median), 0);
  for (std::size_t i = 0; i < median.size(); ++i) {
    EXPECT_TRUE(median[i] == 0 || (outer[i] > 0 && outer[i] < median[i])) << i;
  }
  for (const float wrong : {0.0F, 1.0F, NAN}) {
    EXPECT_TRUE(fails_with("between 0 and 1", [&] { field->render_depth_to(wrong, camera); }));
  }
}

TYPED_TEST_P(FieldContract, CanBeMeshed) {
  const std::unique_ptr<Field> field = this->ready_model();
  const Mesh mesh = make_mesh(*field, this->scene.get(), {{.resolution = 24, .views = 8}, 0, 0});
  EXPECT_GT(mesh.faces.size(), 50U);
  save_mesh(this->dir / "a.ply", mesh);
  EXPECT_EQ(save_volume(*field, this->dir / "a.raw", 16).size.x, 16);
}

TYPED_TEST_P(FieldContract, SurvivesAnyPoints) {
  const std::unique_ptr<Field> field = this->ready_model();
  const std::vector<Vec3d> nowhere{{1e9, 0, 0}, {NAN, 0, 0}, {0, -HUGE_VAL, 0}};
  EXPECT_EQ(field->densities(nowhere), std::vector<float>(3));
  EXPECT_TRUE(field->densities({}).empty());
  EXPECT_TRUE(field->colors({}, {}).empty());
  const std::vector<Vec3> ahead(3, {0, 0, 1});
  EXPECT_TRUE(fails_with("finite", [&] { field->colors(nowhere, ahead); }));
  EXPECT_TRUE(fails_with("for each", [&] { field->colors(std::vector<Vec3d>(4), ahead); }));
}

REGISTER_TYPED_TEST_SUITE_P(FieldContract, IsDenseAndColouredWhereItsSurfaceIs,
                            DepthToAHigherTransmittanceIsNearer, CanBeMeshed, SurvivesAnyPoints);

}  // namespace hashlight::testing
