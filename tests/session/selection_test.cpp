// The geometry of selections, without a model.
#include "session/selection.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "math/random.h"

namespace hashlight::testing {
namespace {

/// It looks down −z from the origin at a wall 4 away, of which it sees x and y from −2 to 2.
Stencil stencil_on_wall(Outline outline, Reach reach) {
  return {{{100, 100, 100, 100, 50, 50}}, std::move(outline), reach, {1, 1, {4}}};
}

const Outline kLeftHalf{{{0, 0}, {50, 0}, {50, 100}, {0, 100}}};

TEST(Outline, ALassoMayBeConcaveAndABrushJoinsItsPoints) {
  const Outline arrowhead{{{0, 0}, {10, 5}, {0, 10}, {5, 5}}};
  EXPECT_TRUE(arrowhead.contains({7, 5}));
  EXPECT_FALSE(arrowhead.contains({3, 5}));
  const Outline stroke{{{0, 0}, {20, 0}, {20, 20}}, 2};
  EXPECT_TRUE(stroke.contains({10, 1.9F}));
  EXPECT_FALSE(stroke.contains({10, 2.1F}));
  EXPECT_FALSE(stroke.contains({10, 10})) << "it is not closed";
}

TEST(Stencil, ItsReachPartsFogFromTheSurfaceAndFromWhatIsHidden) {
  const auto selected_depths = [](Reach reach) {
    std::vector<double> depths;
    for (const double depth : {-4, 1, 4, 9}) {
      const Stencil stencil = stencil_on_wall(kLeftHalf, reach);
      if (stencil.contains({-0.1 * depth, 0, -depth}, 0)) depths.push_back(depth);
      EXPECT_FALSE(stencil.contains({0.1 * depth, 0, -depth}, 0));
    }
    return depths;
  };
  EXPECT_EQ(selected_depths(Reach::kInFront), std::vector<double>{1});
  EXPECT_EQ(selected_depths(Reach::kSurface), std::vector<double>{4});
  EXPECT_EQ(selected_depths(Reach::kThrough), (std::vector<double>{1, 4, 9}));
}

TEST(Selection, ObeysTheAlgebraOfSetsAndSurvivesItsNote) {
  Random random(7, 0);
  const auto pixel = [&] { return Vec2{100 * random.uniform(), 100 * random.uniform()}; };
  std::vector<Vec3d> points(200);
  for (Vec3d& point : points) point = random.uniform3().as<double>() * 4 - Vec3d{2, 2, 6};
  std::vector<bool> expected(points.size());
  Selection selection;
  for (int step = 0; step < 60; ++step) {
    const Outline outline{{pixel(), pixel(), pixel(), pixel()}, step % 2 == 0 ? 0.0F : 12.0F};
    const Selection::Shape shapes[] = {Everything{}, CropBox{points[step], {2, 3, 2}},
                                       stencil_on_wall(outline, static_cast<Reach>(step % 3)),
                                       stencil_on_wall(outline, Reach::kThrough)};
    const Selection::Shape& shape = shapes[random.bits() % 4];
    const auto mode = static_cast<SelectMode>(random.bits() % 4);
    Selection alone;
    alone.combine(SelectMode::kAdd, shape);
    selection.combine(mode, shape);
    const nlohmann::json note = nlohmann::json::parse(selection.to_json().dump());
    const Selection reread = Selection::from_json(JsonNode(note));
    for (std::size_t i = 0; i < points.size(); ++i) {
      const bool was = expected[i], is = alone.contains(points[i]);
      const bool by_mode[] = {is, was || is, was && !is, was != is};
      expected[i] = by_mode[static_cast<int>(mode)];
      ASSERT_EQ(selection.contains(points[i]), expected[i]) << step;
      ASSERT_EQ(reread.contains(points[i]), expected[i]) << step;
    }
  }
}

}  // namespace
}  // namespace hashlight::testing
