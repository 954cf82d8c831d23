// --level and --scale.
#include "cli/command_line.h"
#include "hashlight/scene.h"
#include "scene/import/ply.h"

namespace hashlight::testing {
namespace {

class FrameFlags : public CommandLine {
 protected:
  Vec3d camera_in(const char* file, int number = 0) const {
    return load_scene(dir / file).frames.at(number).camera.pose.position;
  }
  double psnr_of(const Arguments& arguments) {
    EXPECT_TRUE(
        succeeds(arguments + Arguments{"fog", "--holdout", "3", "--report", "report.json"}));
    return report()["psnr"];
  }
};

TEST_F(FrameFlags, SnapshotsKeepTheFrameAndTheDatasetsCamerasStillApply) {
  ASSERT_TRUE(trains({"fog", "--holdout", "3", "--report", "report.json"}));
  const double psnr = report()["psnr"];
  ASSERT_TRUE(succeeds({"fog.hlight", "--level", "--scale", "2.5", "--save_snapshot", "a.hlight"}));
  EXPECT_TRUE(contains(err, "warning: the photos show no floor"));

  EXPECT_NEAR(psnr_of({"a.hlight", "--save_cameras", "a.json"}), psnr, 0.01);
  ASSERT_TRUE(succeeds({"fog.hlight", "fog", "--holdout", "3", "--save_cameras", "plain.json"}));
  EXPECT_NEAR(length(camera_in("a.json", 0) - camera_in("a.json", 1)),
              2.5 * length(camera_in("plain.json", 0) - camera_in("plain.json", 1)), 1e-6);
  EXPECT_GT(camera_in("a.json").z, 0) << "the origin is under the subject";

  // The scale is that of the dataset's lengths, whatever the snapshot had.
  ASSERT_TRUE(
      succeeds({"a.hlight", "fog", "--holdout", "3", "--scale", "5", "--save_cameras", "b.json"}));
  EXPECT_LT(length(camera_in("b.json") - camera_in("a.json") * 2), 1e-6);
  EXPECT_TRUE(refuses({"fog", "--scale", "0"}, "--scale", 2));
}

TEST_F(FrameFlags, PointsAndTheCropBoxAreInTheFrame) {
  ASSERT_TRUE(trains({"fog", "--scale", "100", "--crop", "-90,-90,20,90,90,90", "--save_points",
                      "a.ply", "--marching_cubes_res", "16", "--mesh_views", "2",
                      "--marching_cubes_density_thresh", "-5"}));
  const std::vector<Vec3d> points = read_ply_points(dir / "a.ply");
  ASSERT_FALSE(points.empty());
  for (const Vec3d point : points) EXPECT_NEAR(point.z, 55, 50);
}

TEST_F(FrameFlags, AFileOfSplatsRemembersTheFrame) {
  ASSERT_TRUE(
      trains({"fog", "--holdout", "3", "--level", "--scale", "3", "--save_splats", "a.ply",
              "--max_splats", "200", "--save_cameras", "a.json", "--report", "report.json"}));
  const double psnr = report()["psnr"];
  EXPECT_NEAR(psnr_of({"a.ply", "--save_cameras", "b.json"}), psnr, 0.01);
  EXPECT_LT(length(camera_in("a.json") - camera_in("b.json")), 1e-4);
}

}  // namespace
}  // namespace hashlight::testing
