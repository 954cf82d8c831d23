// Fields, extraction and simplification, on shapes whose truth is known.
#include <gtest/gtest.h>

#include "extract/closing.h"
#include "extract/density_field.h"
#include "extract/fusion.h"
#include "extract/views.h"
#include "math/rotation.h"
#include "mesh/denoise.h"
#include "shapes.h"

namespace hashlight {
namespace {

using namespace testing;

const OnProgress kUnheard;

TEST(MarchingCubes, ASphereIsClosedAndFacesOutwards) {
  const Surface sphere = sphere_surface(12);
  EXPECT_TRUE(is_closed_manifold(sphere));
  EXPECT_NEAR(enclosed_volume(sphere) / ball_volume(12), 1, 0.01);
  EXPECT_LT(worst_miss(sphere, {14.3F, 14.3F, 14.3F}, 12), 0.03);
  EXPECT_EQ(sphere.faces.size(), 2 * sphere.positions.size() - 4);  // Euler's formula.
}

TEST(MarchingCubes, NoiseGivesAClosedManifold) {
  const Surface noise = noise_surface();
  EXPECT_GT(noise.faces.size(), 50'000U);
  EXPECT_TRUE(is_closed_manifold(noise));
  EXPECT_GT(enclosed_volume(noise), 0);
}

TEST(MarchingCubes, StopsWhereTheFieldIsUnknown) {
  const Surface floor = extract_surface(
      dense_field(2, [](Vec3 p) { return p.x > 3 ? SparseField::kUnknown : p.z - 2.5F; }));
  EXPECT_EQ(floor.faces.size(), 2U * 3 * 7);
}

TEST(SparseField, SmoothingTakesOutRipplesAndKeepsAPlane) {
  SparseField field = dense_field(4, [](Vec3 p) {
    return p.z - 7.5F + (static_cast<int>(p.x + p.y + p.z) % 2 == 0 ? 0.3F : -0.3F);
  });
  smooth(field, 1);
  for (const Vec3 p : extract_surface(field).positions) {
    const bool at_border = min_component(p) < 1 || max_component(p) > 14;
    ASSERT_NEAR(p.z, 7.5, at_border ? 0.25 : 1e-4);
  }
}

TEST(Surface, DropsSmallPiecesButNeverTheLargest) {
  Surface two = extract_surface(dense_field(
      8, [](Vec3 p) { return lesser(length(p - 12.2F) - 10, length(p - 26.2F) - 1.5F); }));
  const std::size_t all = two.faces.size();
  drop_fragments(two, 0.001F);
  EXPECT_EQ(two.faces.size(), all);
  drop_fragments(two, 1);
  EXPECT_GT(two.faces.size(), all * 9 / 10);
  EXPECT_LT(worst_miss(two, {12.2F, 12.2F, 12.2F}, 10), 0.05);
}

TEST(Surface, SimplifyingByPatchesLeavesNoCracks) {
  Surface sphere = sphere_surface(64);
  ASSERT_GT(sphere.faces.size(), 130'000U);
  simplify(sphere, 3000, Stage(kUnheard, ""));
  EXPECT_LE(sphere.faces.size(), 3000U);
  EXPECT_GT(sphere.faces.size(), 2900U);
  EXPECT_TRUE(is_watertight(sphere));
  EXPECT_NEAR(enclosed_volume(sphere) / ball_volume(64), 1, 0.02);
}

TEST(Surface, SimplifyingKeepsATangleManifold) {
  for (const std::size_t budget : {40'000, 15'000}) {
    Surface tangle = noise_surface();
    drop_fragments(tangle, 0);
    const std::vector<Vec3> before = tangle.positions;
    const std::vector<std::uint32_t> sources = simplify(tangle, budget, Stage(kUnheard, ""));
    EXPECT_LE(tangle.faces.size(), budget);
    EXPECT_GT(tangle.faces.size(), budget * 3 / 4);
    EXPECT_TRUE(is_closed_manifold(tangle));
    ASSERT_EQ(sources.size(), tangle.positions.size());
    std::size_t unmoved = 0;
    for (std::size_t i = 0; i < sources.size(); ++i)
      unmoved += tangle.positions[i] == before[sources[i]];
    EXPECT_GT(unmoved, sources.size() / 2);
  }
}

TEST(Surface, DenoisingFlattensACubeAndDoesNotShrinkIt) {
  Random random(3, 0);
  const auto to_cube = [](Vec3 p) {
    return max_component(each(p - 15.5F, [](float v) { return std::abs(v); })) - 11;
  };
  Surface cube = extract_surface(
      dense_field(8, [&](Vec3 p) { return to_cube(p) + 0.4F * (random.uniform() - 0.5F); }));
  const auto mean_miss = [&] {
    double sum = 0;
    for (const Vec3 p : cube.positions) sum += std::abs(to_cube(p));
    return sum / static_cast<double>(cube.positions.size());
  };
  const double miss = mean_miss(), volume = enclosed_volume(cube);
  denoise(cube, 16);
  EXPECT_LT(mean_miss(), 0.7 * miss);
  EXPECT_NEAR(enclosed_volume(cube) / volume, 1, 0.01);
}

TEST(Closing, FollowsTheSurfaceAndCapsItAtTheRegionsWall) {
  const Region region = Region::of(CropBox{}, 40);
  const BlockSampler ball = [&](Vec3i corner) {
    SparseField::Block block;
    for (int i = 0; i < SparseField::kBlockSize; ++i) {
      const Vec3 p = (corner + SparseField::kSamples.offset(i)).as<float>();
      block[i] = region.contains(p) ? length(p - Vec3{20, 20, -0.5F}) - 15 : SparseField::kUnknown;
    }
    return block;
  };
  SparseField start(Lattice(std::vector<Voxel>{{0, {5, 5, 3}}}));
  start.values[0] = ball(start.corner(0));
  const Surface dome = extract_surface(closed(start, region, ball, BackendChoice::kCpu));
  EXPECT_TRUE(is_closed_manifold(dome));
  EXPECT_NEAR(enclosed_volume(dome) / ball_volume(15), 0.5, 0.02);
}

/// Exact depth maps of the unit sphere, in a turned box far from the origin.
class SphereFusion : public ::testing::Test {
 protected:
  static constexpr Vec3d kCenter{1e5, -2e5, 30};

  static DepthMap trace(const Camera& camera) {
    const Intrinsics& k = camera.intrinsics;
    const std::size_t pixels = std::size_t{1} * k.width * k.height;
    DepthMap map{k.width, k.height, std::vector<float>(pixels)};
    const Vec3d from = camera.pose.position - kCenter;
    for (int i = 0; i < k.width * k.height; ++i) {
      const auto [y, x] = std::div(i, k.width);
      const Vec3 local = unproject(k, {x + 0.5F, y + 0.5F});
      const Vec3d ray = camera.pose.rotation * normalize(local.as<double>());
      const double chord = std::sqrt(1 - dot(from, from) + std::pow(dot(from, ray), 2));
      if (std::isnan(chord)) continue;
      const double distance = -dot(from, ray) - chord;
      map.depths[i] = static_cast<float>(distance * -local.z);
    }
    return map;
  }

  std::vector<RenderedView> views_around(int resolution, bool with_floater = false) {
    region =
        Region::of({kCenter, {2.5, 2.5, 3}, rotation_with_z({0.6, 0, 0.8}, {0, 1, 0})}, resolution);
    const int side = 3 * resolution / 2;
    const auto half = static_cast<float>(side) / 2;
    std::vector<RenderedView> views;
    for (int i = 0; i < kTouching.volume(); ++i) {
      if (i == kTouching.volume() / 2) continue;
      const Vec3d back = normalize((kTouching.offset(i) - 1).as<double>());
      const Camera camera{{side, side, 3 * half, 3 * half, half, half},
                          {rotation_with_z(back, {0, 0, 1}), kCenter + back * 4}};
      DepthMap map = trace(camera);
      for (int row = 0; with_floater && i == 0 && row < 6; ++row) {
        std::fill_n(&map.depths[(side / 2 + row) * side + side / 2], 6, 2.6F);
      }
      views.emplace_back(camera, region, map);
    }
    return views;
  }

  SparseField fused(int resolution, bool with_floater = false) {
    const std::vector<RenderedView> views = views_around(resolution, with_floater);
    return fuse(views, region, 2.5F, BackendChoice::kCpu, kUnheard);
  }

  void expect_the_sphere(const Surface& surface) const {
    const auto radius = static_cast<float>(1 / region.cell);
    EXPECT_TRUE(is_closed_manifold(surface));
    EXPECT_NEAR(enclosed_volume(surface) / ball_volume(radius), 1, 0.02);
    EXPECT_LT(worst_miss(surface, region.from_dataset(kCenter), radius), 0.3);
  }

  Region region;
};

TEST_F(SphereFusion, FindsTheSphere) { expect_the_sphere(extract_surface(fused(48))); }

TEST_F(SphereFusion, ADepthMapTellsHowItsSurfaceFacesTheRays) {
  const Camera camera{{64, 48, 90, 110, 25, 30}, {{}, kCenter + Vec3d{0.3, 0, 4}}};
  region = Region::of({kCenter, {2, 2, 2}}, 2);
  const RenderedView view(camera, region, trace(camera));
  for (int x = 2; x < 36; ++x) {
    const Vec3 ray = view.pinhole().ray(x, 24);
    const Vec3 normal = view.pinhole().position + ray * view.depth(24 * 64 + x) - region.center();
    EXPECT_NEAR(view.facing(24 * 64 + x), -dot(normal, normalize(ray)), 0.02) << x;
  }
}

TEST_F(SphereFusion, OutvotesWhatOneViewAloneSees) {
  const std::size_t plain = fused(48).values.size();
  const SparseField field = fused(48, true);
  ASSERT_GT(field.values.size(), plain);
  expect_the_sphere(extract_surface(field));
}

TEST_F(SphereFusion, MemoryFollowsArea) {
  const double growth = 1.0 * fused(128).values.size() / fused(64).values.size();
  EXPECT_NEAR(growth, 4, 0.4);
}

TEST(DensityField, RefinesOnlyAtTheSurface) {
  const Region region = Region::of(CropBox{}, 1024);
  constexpr float kRadius = 60;
  const Vec3 center{300, 410.5F, 520};
  std::size_t asked = 0;
  const Densities densities = [&](std::span<const Vec3d> points) {
    asked += points.size();
    std::vector<float> values;
    for (const Vec3d p : points) {
      values.push_back(std::exp(2.5F + (kRadius - length(region.from_dataset(p) - center)) / 4));
    }
    return values;
  };
  const std::vector<Ball> content{{center, 100}};
  const Surface sphere =
      extract_surface(sample_density(densities, content, region, 2.5F, BackendChoice::kCpu, {}));
  EXPECT_TRUE(is_closed_manifold(sphere));
  EXPECT_NEAR(enclosed_volume(sphere) / ball_volume(kRadius), 1, 0.001);
  EXPECT_LT(asked, 200U * 200 * 200 / 4);
}

}  // namespace
}  // namespace hashlight
