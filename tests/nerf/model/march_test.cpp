#include "nerf/model/march.h"

#include <gtest/gtest.h>

#include <optional>
#include <vector>

namespace hashlight {
namespace {

/// Thickness 1 in about `share` of the cells.
std::vector<float> random_thicknesses(OccupancyShape shape, float share, std::uint32_t seed) {
  std::vector<float> thicknesses(shape.cells());
  for (int i = 0; i < shape.cells(); ++i) thicknesses[i] = Random(seed, i).uniform() < share;
  return thicknesses;
}

std::vector<Clearance> clearances(OccupancyShape shape, const std::vector<float>& thicknesses) {
  std::vector<Clearance> result(shape.cells());
  for (int i = 0; i < shape.cells(); ++i) {
    result[i] = mark_cell(shape, i, thicknesses[i], 0.5F, result.data());
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<Clearance> before = result;
    for (int i = 0; i < shape.cells(); ++i) {
      result[i] = spread_clearance(shape, i, axis, before.data());
    }
  }
  return result;
}

float chebyshev_length(Vec3 v) {
  return max_component(each(v, [](float c) { return std::abs(c); }));
}

/// A point's position in a cascade, in cells.
Vec3 in_cells(OccupancyShape shape, int cascade, Vec3 point) {
  return (point - 0.5F) / shape.cell_size(cascade) + 0.5F * static_cast<float>(shape.side());
}

TEST(Occupancy, ClearanceIsTheChebyshevDistanceToAnOccupiedCell) {
  const auto shape = OccupancyShape::of(32, 4);
  for (const float share : {5e-5F, 2e-3F}) {
    const std::vector<float> thicknesses = random_thicknesses(shape, share, 1);
    // A thick cell occupies the cells around its centre in its own and every coarser cascade.
    std::vector<std::vector<Vector3<int>>> occupied(shape.cascades);
    for (int i = 0; i < shape.cells(); ++i) {
      const Vec3 center = shape.point(shape.cell(i), {0.5F, 0.5F, 0.5F});
      for (int k = shape.cell(i).cascade; thicknesses[i] > 0 && k < shape.cascades; ++k) {
        occupied[k].push_back(in_cells(shape, k, center).as<int>());
      }
    }
    const std::vector<Clearance> clearance = clearances(shape, thicknesses);
    for (int i = 0; i < shape.cells(); ++i) {
      const OccupancyCell cell = shape.cell(i);
      float nearest = kMaxClearance;
      for (const Vector3<int> other : occupied[cell.cascade]) {
        nearest = lesser(nearest, chebyshev_length((other - cell.at).as<float>()));
      }
      ASSERT_EQ(greater<int>(clearance[i], 0), nearest) << "cell " << i;
    }
  }
}

TEST(Stepper, StepsInvertsDistanceAndLengthIsItsIncrement) {
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    Random random(seed, 0);
    const float scale = std::exp2(8 * random.uniform() - 2);
    const Stepper stepper = Stepper::of(scale, seed % 2 == 0 ? 1 : 16);
    const float steps = 1500 / scale * random.uniform();
    const float distance = stepper.distance(steps);
    EXPECT_NEAR(stepper.steps(distance), steps, 2e-3);
    // Around the start of growth, a step straddles both rules.
    EXPECT_NEAR(stepper.length(distance) / (stepper.distance(steps + 1) - distance), 1,
                2e-3 + stepper.growth);
  }
}

/// Whether a point is in an occupied cell; nothing if rounding could put it in another cell.
std::optional<bool> is_occupied(const Marcher& marcher, Vec3 point) {
  const OccupancyShape shape = marcher.shape;
  int cascade = 0;
  while (2 * chebyshev_length(point - 0.5F) >= static_cast<float>(1 << cascade)) ++cascade;
  const Vec3 at = in_cells(shape, cascade, point);
  const Vec3 from_wall = each(at, [](float v) { return std::abs(v - std::round(v)); });
  if (min_component(from_wall) < 1e-3F) return {};
  return marcher.clearance[shape.index({cascade, at.as<int>()})] < 0;
}

/// From inside or outside the scene cube. Every fourth is parallel to a face.
Ray random_ray(Random& random, float extent) {
  const Vec3 origin = (random.uniform3() - 0.5F) * (2 * extent * random.uniform()) + 0.5F;
  Vec3 direction = random.uniform3() - origin;
  if (random.below(4) == 0) direction.y = 0;
  return {origin, normalize(direction)};
}

TEST(Marcher, PathsSpanTheSceneCube) {
  const Marcher marcher{Stepper::of(2, 4), OccupancyShape::of(32, 4)};
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    Random random(seed, 0);
    const RayPath path = marcher.enter(random_ray(random, 4), random.uniform());
    for (int step = path.start < 1 ? 0 : -1; path.end > 0 && step <= path.end; ++step) {
      const float reach = chebyshev_length(path.ray.at(marcher.sample(path, step).distance) - 0.5F);
      const bool inside = step >= 0 && step < path.end;
      ASSERT_LT(inside ? reach - 2 : 2 - reach, 1e-4) << "seed " << seed << ", step " << step;
    }
  }
  EXPECT_EQ(marcher.enter({{3, 0, 0}, {1, 0, 0}}, 0).end, 0);
  EXPECT_EQ(marcher.enter({{3, 0, 0}, {0, 1, 0}}, 0).end, 0);
}

TEST(Marcher, JumpsVisitExactlyTheStepsInOccupiedCells) {
  int visited = 0;
  for (std::uint32_t trial = 0; trial < 18; ++trial) {
    const int extent = 1 << trial % 3 * 2;
    const auto shape = OccupancyShape::of(32, extent);
    const float rare = std::pow(0.1F, static_cast<float>(trial % 9) / 3 + 1);
    const float share = trial < 9 ? rare : 1 - rare;
    const auto clearance = clearances(shape, random_thicknesses(shape, share, trial));
    const Marcher marcher{Stepper::of(1 + trial % 4, extent), shape, clearance.data()};
    for (std::uint32_t ray = 0; ray < 300; ++ray) {
      Random random(trial, ray);
      const RayPath path = marcher.enter(random_ray(random, shape.extent()), random.uniform());
      PathCursor cursor;
      for (int step = 0; step < path.end; ++step) {
        const Vec3 point = path.ray.at(marcher.sample(path, step).distance);
        const bool sampled = marcher.seek(path, cursor) && cursor.step == step;
        ASSERT_EQ(sampled, is_occupied(marcher, point).value_or(sampled))
            << "trial " << trial << ", ray " << ray << ", step " << step;
        visited += sampled;
        cursor.step += sampled;
      }
    }
  }
  EXPECT_GT(visited, 10000);
}

}  // namespace
}  // namespace hashlight
