// The flags for Gaussian splats, and splat files as models.
#include "cli/command_line.h"
#include "hashlight/splat_model.h"
#include "hashlight/testbed.h"
#include "support/eventually.h"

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
  ASSERT_TRUE(succeeds({"a.spz", "--level", "--save_splats", "level.ply"}));
  EXPECT_TRUE(contains(err, "name their scene")) << err;

  EXPECT_TRUE(refuses({"a.spz", "--save_splats", "a.spz"}, "would be replaced"));
  EXPECT_TRUE(refuses({"a.spz", "--save_splats", "d.ply", "--isolate"}, "no field"));
  EXPECT_TRUE(
      refuses({"fog", "a.spz", "--no-gui", "--save_splats", "d.ply", "--splat_start", "points"},
              "has splats already", 2));
  EXPECT_TRUE(refuses({"a.spz", "--save_mesh", "a.obj"}, "cannot"));
  EXPECT_TRUE(refuses({"a.spz", "--save_snapshot", "a.ingp"}, "--save_splats"));
  EXPECT_TRUE(refuses({"fog", "--save_snapshot", "a.spz"}, "would be replaced"));
  EXPECT_TRUE(refuses({"fog.hlight", "--field_only", "--save_splats", "d.ply"}, "name its scene"));
}

TEST_F(SplatFlags, AFitThatEndsBeforeItsTimeSaysWhy) {
  ASSERT_TRUE(trains({"fog", "--splat_seconds=1000", "--max_splats=50", "--save_splats=a.ply"}));
  EXPECT_TRUE(contains(err, "overfit")) << err;
  ASSERT_TRUE(succeeds({"fog", "a.ply", "--seconds=1000", "--n_steps=2"}));
  EXPECT_FALSE(contains(err, "overfit")) << err;
}

TEST_F(SplatFlags, SplatsThatHadNoTimeToBeFittedAreWarnedOf) {
  const Arguments splats{"fog", "--max_splats=50", "--save_splats=a.ply"};
  ASSERT_TRUE(trains(splats + Arguments{"--splat_seconds=1e-9"}));
  EXPECT_TRUE(contains(err, "warning: placing the splats took all")) << err;
  ASSERT_TRUE(trains(splats + Arguments{"--splat_seconds=0"}));
  EXPECT_FALSE(contains(err, "warning: placing")) << err;
}

TEST_F(SplatFlags, AnInterruptedFitKeepsTheFieldAndTheSplats) {
  cut_out_fog(dir);
  Process process(
      {HASHLIGHT_EXECUTABLE, "fog", "--backend=cpu", "--n_steps=3", "--splat_seconds=1000",
       "--set=training.batch_size=1024", "--set=marching.occupancy_resolution=32",
       "--max_splats=200", "--save_splats=a.ply", "--checkpoint_every=0.01"},
      dir.path());
  ASSERT_TRUE(eventually([&] {
    return exists(dir / "fog.hlight") && !splats_in_snapshot(dir / "fog.hlight").empty();
  })) << process.err();
  process.send(SIGINT);
  EXPECT_NE(process.wait(), 0);
  EXPECT_TRUE(contains(process.err(), "the model is saved as fog.hlight")) << process.err();

  ASSERT_TRUE(succeeds({"fog.hlight", "--save_splats", "a.ply", "--save_volume", "a.nrrd",
                        "--volume_res", "16", "--report", "report.json"}));
  EXPECT_TRUE(contains(process.err(), "interrupted at step " + report()["steps"].dump() + ';'));
  EXPECT_GT(count_in("a.ply"), 0);
  ASSERT_TRUE(succeeds({"fog.hlight", "--field_only", "--report", "report.json"}));
  EXPECT_EQ(report()["steps"], 3);
}

TEST_F(SplatFlags, APageGetsSplatsAndOpensAsTheModel) {
  ASSERT_TRUE(trains({"fog", "--holdout", "3", "--save_page", "a.html", "--max_splats", "200",
                      "--report", "report.json"}));
  const double psnr = report()["psnr"];
  ASSERT_TRUE(succeeds({"fog", "a.html", "--holdout", "3", "--report", "report.json"}));
  EXPECT_NEAR(report()["psnr"], psnr, 0.2);
  EXPECT_EQ(report()["held_out_verified"], true);
  EXPECT_TRUE(refuses({"a.html", "--save_page", "a.html"}, "would be replaced"));
  EXPECT_TRUE(refuses({"fog", "--save_page", "a.ply"}, ".html"));
}

TEST_F(SplatFlags, IsolatingLeavesOutWhatIsFarFromTheSubject) {
  const Arguments demo{demo_dir(), "--downscale", "8"};
  ASSERT_TRUE(succeeds(demo + Arguments{"--n_steps", "100", "--set", "training.batch_size=4096",
                                        "--set", "marching.occupancy_resolution=32",
                                        "--save_splats", "a.ply", "--max_splats", "500"}));
  SplatModel splats(dir / "a.ply", {.backend = BackendChoice::kCpu});
  const Splat stray{{.position = {40, 0, 0}}};
  splats.restore({&stray, 1});
  Testbed({.backend = BackendChoice::kCpu, .snapshot = dir / "demo.hlight"})
      .save_snapshot_with(splats.to_bytes(), dir / "stray.hlight", false);

  ASSERT_TRUE(succeeds(demo + Arguments{"stray.hlight", "--save_splats", "b.ply", "--isolate"}));
  const SplatModel subject(dir / "b.ply", {.backend = BackendChoice::kCpu});
  EXPECT_GT(subject.count(), splats.count() / 2);
  EXPECT_LT(length(subject.bounds().size), 30);
}

TEST_F(SplatFlags, AStartFromSparsePointsNeedsSome) {
  EXPECT_FALSE(trains({"fog", "--no-gui", "--save_splats", "a.ply", "--splat_start", "points"}));
  EXPECT_TRUE(contains(err, "no sparse points")) << err;
}

TEST_F(SplatFlags, MistakesAreRefusedBeforeTraining) {
  EXPECT_TRUE(refuses({"fog", "--save_splats", "a.obj"}, ".spz"));
  EXPECT_TRUE(refuses({"fog", "--max_splats", "5"}, "--save_splats", 2));
  EXPECT_TRUE(refuses({"fog", "--save_splats", "a.ply", "--seconds", "2", "--splat_seconds", "2"},
                      "no time", 2));
}

}  // namespace
}  // namespace hashlight::testing
