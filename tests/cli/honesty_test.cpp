#include "cli/command_line.h"

namespace hashlight::testing {
namespace {

TEST_F(CommandLine, PhotosOfAnEarlierRunAreNotReportedAsHeldOut) {
  ASSERT_TRUE(trains({"fog", "--holdout", "4", "--save_snapshot", "a.hlight"}));
  ASSERT_TRUE(succeeds({"a.hlight", "fog", "--holdout", "2", "--report", "report.json",
                        "--screenshot_dir", "shots"}));
  EXPECT_TRUE(contains(err, "warning: the model has trained on 2 of the 5"));
  EXPECT_TRUE(contains(out, "on 3 held-out views"));
  EXPECT_EQ(report()["views"].size(), 3U);
  EXPECT_EQ(report()["views_trained_on"], 2);
  EXPECT_EQ(report()["held_out_verified"], true);
  EXPECT_TRUE(std::filesystem::exists(dir / "shots/2.png"));
}

TEST_F(CommandLine, PhotosOfThisRunAreNotReportedAsHeldOut) {
  ASSERT_TRUE(trains({"fog", "--test_transforms", "fog", "--report", "report.json"}));
  EXPECT_FALSE(contains(out, "PSNR"));
  EXPECT_TRUE(report()["psnr"].is_null());
}

TEST_F(CommandLine, TheScoresOfASnapshotWithoutARecordSaySo) {
  ASSERT_TRUE(
      trains({"fog", "--save_snapshot", "a.msgpack", "--set", "encoding.log2_hashmap_size=12"}));
  ASSERT_TRUE(succeeds({"a.msgpack", "fog", "--holdout", "5", "--report", "report.json",
                        "--render_step_scale", "16"}));
  EXPECT_TRUE(contains(err, "warning: it is unknown"));
  EXPECT_TRUE(contains(out, "(unverified)"));
  EXPECT_EQ(report()["held_out_verified"], false);
}

TEST_F(CommandLine, SettingsWithoutEffectAreWarnedOf) {
  dir.write("net.json", R"({"parent": "cpu", "encoding": {"n_level": 4}})");
  ASSERT_TRUE(succeeds({"fog", "net.json", "--inspect"}));
  EXPECT_TRUE(contains(err, "warning: net.json: encoding.n_level"));
  ASSERT_TRUE(trains({"fog", "net.json", "--video_output", "v.png", "--video_n_seconds", "0.01",
                      "--width", "4", "--video_spp", "1", "--video_shutter", "1"}));
  EXPECT_TRUE(contains(err, "warning: net.json: encoding.n_level"));
  EXPECT_TRUE(contains(err, "warning: --video_shutter"));

  const Arguments moved{"fog", "--rflrelax_begin_step", "40000"};
  ASSERT_TRUE(trains(moved));
  EXPECT_TRUE(contains(err, "warning: no step has the surface loss"));
  ASSERT_TRUE(trains(moved + Arguments{"--train_mode", "rflrelax"}));
  EXPECT_TRUE(contains(err, "warning: no step has the surface loss"));
  ASSERT_TRUE(trains(moved + Arguments{"--train_mode", "rfl"}));
  EXPECT_FALSE(contains(err, "surface loss"));
}

TEST_F(CommandLine, MasksThatAreMissingOrChangeTheirMeaningAreWarnedOf) {
  ASSERT_TRUE(trains({"fog", "--masks", "object"}));
  EXPECT_TRUE(contains(err, "warning: --masks has no effect"));
  dir.write("fog/masks/0.png", read_text(dir / "fog/photos/0.png"));
  ASSERT_TRUE(trains({"fog", "--masks", "object", "--save_snapshot", "a.hlight"}));
  ASSERT_TRUE(succeeds({"a.hlight", "fog", "--n_steps", "1", "--masks", "ignore"}));
  EXPECT_FALSE(contains(err, "warning: the snapshot"));
  ASSERT_TRUE(succeeds({"a.hlight", "fog", "--n_steps", "1"}));
  EXPECT_TRUE(contains(err, "warning: the snapshot was trained with --masks object"));
}

TEST_F(CommandLine, InspectingChecksThePosesAsTheFlagsLeaveThem) {
  const Arguments inspect{demo_dir().string(), "--inspect", "--downscale", "3"};
  ASSERT_TRUE(succeeds(inspect));
  EXPECT_FALSE(contains(err, "warning"));
  ASSERT_TRUE(succeeds(inspect + Arguments{"--opencv_axes"}));
  EXPECT_TRUE(contains(err, "warning: the photos agree far better with the poses as they are"));
}

}  // namespace
}  // namespace hashlight::testing
