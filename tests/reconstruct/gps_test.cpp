#include "geotagged_jpeg.h"
#include "math/random.h"
#include "math/rotation.h"
#include "reconstruct/georeference.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

TEST(Geotags, AreReadInEachHemisphereUnlessTheyAreNoFix) {
  const ScratchDir dir;
  for (const Geotag& tag : {Geotag{48.858370, 2.294481, 35}, Geotag{-33.5, -70.25, -12.5}}) {
    const Geotag read = read_geotag(dir.write("a.jpg", geotagged_jpeg(tag))).value_or(Geotag{});
    EXPECT_NEAR(read.latitude, tag.latitude, 1e-7);
    EXPECT_NEAR(read.longitude, tag.longitude, 1e-7);
    EXPECT_EQ(read.altitude, tag.altitude);
  }
  EXPECT_FALSE(read_geotag(dir.write("a.jpg", geotagged_jpeg({0, 0, 0}))));
  EXPECT_FALSE(read_geotag(dir.write("a.jpg", geotagged_jpeg({91, 0, 0}))));
  EXPECT_FALSE(read_geotag(dir.write("a.png", plain_png(4, 4))));
}

TEST(Geotags, DamagedOnesAreAbsentOrOnEarth) {
  const ScratchDir dir;
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    Random random(seed, 0);
    std::string file = geotagged_jpeg({10, 20, 30});
    for (int i = 0; i < 3; ++i) file[12 + random.below(160)] = static_cast<char>(random.below(256));
    const Geotag tag = read_geotag(dir.write("a.jpg", file)).value_or(Geotag{});
    EXPECT_TRUE(std::isfinite(length(east_north_up(tag, {10, 20, 30}))));
  }
}

TEST(Geotags, ADegreeHasItsKnownLengthAlsoAcrossTheDateLine) {
  const Vec3d step = east_north_up({45.001, -179.9995, 3}, {45, 179.9995, 0});
  EXPECT_LT(length(step - Vec3d{78.847, 111.132, 3}), 0.01);
}

class Georeferencing : public ::testing::Test {
 protected:
  /// Thirty fixes on the equator, along an ellipse that rises and falls by a tenth of its depth.
  std::vector<GpsFix> walk(double width, double depth, double noise) {
    std::vector<GpsFix> fixes;
    for (int i = 0; i < 30; ++i) {
      const Vec3d place{width * std::cos(i / 5.0), depth * std::sin(i / 5.0),
                        0.1 * depth * std::sin(i)};
      const Vec3d seen =
          place + Vec3d{random.uniform(), random.uniform(), random.uniform()} * noise;
      fixes.push_back({to_model(place), {seen.y / 110574.3, seen.x / 111319.5, seen.z}});
    }
    return fixes;
  }

  /// The cameras' attitudes are off by `tilt`.
  void expect_fit(std::span<const GpsFix> fixes, double tilt, double tolerance) const {
    const auto fit = fit_georeference(fixes, to_model.rotation * Vec3d{0, tilt, 1});
    ASSERT_TRUE(fit);
    const Similarity round_trip = fit.value_or(Georeference{}).from_model * to_model;
    EXPECT_NEAR(round_trip.scale, 1, tolerance);
    EXPECT_LT(length(round_trip.rotation.z - Vec3d{0, 0, 1}), tolerance);
    EXPECT_LT(length(round_trip.rotation.x - Vec3d{1, 0, 0}), tolerance);
  }

  Random random{1, 0};
  Similarity to_model{rotation_of_euler_degrees({100, 20, -70}), 0.03, {1, 2, 3}};
};

TEST_F(Georeferencing, GoodFixesOverruleTheAttitudesAndOutliersDoNotCount) {
  std::vector<GpsFix> fixes = walk(40, 30, 0.5);
  fixes[0].tag.latitude += 1;
  fixes[1].tag.longitude += 0.002;
  fixes[2].tag.altitude.reset();
  expect_fit(fixes, 0.2, 0.01);
}

TEST_F(Georeferencing, TheAttitudesLevelAStraightWalkAndFixesWithoutHeights) {
  expect_fit(walk(40, 0, 3), 0, 0.02);
  std::vector<GpsFix> fixes = walk(40, 30, 0);
  for (GpsFix& fix : fixes) fix.tag.altitude.reset();
  expect_fit(fixes, 0, 1e-3);
}

TEST_F(Georeferencing, FixesThatSayTooLittleAreNotUsed) {
  const Vec3d up = to_model.rotation.z;
  EXPECT_FALSE(fit_georeference(walk(1, 1, 8), up));
  std::vector<GpsFix> fixes = walk(40, 30, 0);
  EXPECT_FALSE(fit_georeference(std::span(fixes).first(3), up));
  for (GpsFix& fix : fixes) fix.tag = {10, 20, 30};
  EXPECT_FALSE(fit_georeference(fixes, up));
}

}  // namespace
}  // namespace hashlight::testing
