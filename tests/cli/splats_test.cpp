// The flags for Gaussian splats, and splat files as models.
#include "cli/command_line.h"
#include "hashlight/splat_model.h"

namespace hashlight::testing {
namespace {

class SplatFlags : public CommandLine {
 protected:
  int count_in(const char* name) const {
    return SplatModel(dir / name, {.backend = BackendChoice::kCpu}).count();
  }
};

TEST_F(SplatFlags, TheWrittenFileScoresAsTheRunReported) {
  ASSERT_TRUE(trains({"fog", "--holdout", "3", "--save_splats", "a.ply", "--max_splats", "200",
                      "--report", "report.json"}));
  EXPECT_FALSE(holds_splats(dir / "fog.hlight"));
  EXPECT_TRUE(std::filesystem::exists(dir / "fog.hlight"));
  EXPECT_LE(count_in("a.ply"), 200);
  const double psnr = report()["psnr"];
  ASSERT_TRUE(succeeds({"fog", "a.ply", "--holdout", "3", "--report", "report.json"}));
  EXPECT_NEAR(report()["psnr"], psnr, 0.01);
  EXPECT_EQ(report()["held_out_verified"], true);
}

TEST_F(SplatFlags, AFileIsConvertedThinnedAndTrainedFurther) {
  ASSERT_TRUE(trains({"fog", "--save_splats", "a.spz", "--max_splats", "200"}));
  ASSERT_TRUE(succeeds({"a.spz", "--save_splats", "b.glb", "--max_splats", "20"}));
  EXPECT_EQ(count_in("b.glb"), 20);
  ASSERT_TRUE(succeeds({"fog", "b.glb", "--n_steps", "2", "--save_splats", "c.splat",
                        "--splat_frame", "dataset", "--report", "report.json"}));
  EXPECT_EQ(report()["steps"], 5);
  EXPECT_EQ(count_in("c.splat"), 20);
  EXPECT_TRUE(holds_splats(dir / "b.hlight"));

  EXPECT_TRUE(refuses({"a.spz", "--save_splats", "a.spz"}, "would be replaced"));
  EXPECT_TRUE(refuses({"a.spz", "--save_mesh", "a.obj"}, "cannot"));
  EXPECT_TRUE(refuses({"a.spz", "--save_snapshot", "a.ingp"}, "--save_splats"));
  EXPECT_TRUE(refuses({"fog", "--save_snapshot", "a.spz"}, "would be replaced"));
  EXPECT_TRUE(refuses({"fog.hlight", "--save_splats", "d.ply"}, "name its scene"));
}

TEST_F(SplatFlags, MistakesAreRefusedBeforeTraining) {
  EXPECT_TRUE(refuses({"fog", "--save_splats", "a.obj"}, ".spz"));
  EXPECT_TRUE(refuses({"fog", "--max_splats", "5"}, "--save_splats", 2));
  EXPECT_TRUE(refuses({"fog", "--save_splats", "a.ply", "--seconds", "2", "--splat_seconds", "2"},
                      "no time", 2));
}

}  // namespace
}  // namespace hashlight::testing
