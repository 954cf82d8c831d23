#include "cli/command_line.h"

namespace hashlight::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

TEST_F(CommandLine, HelpAndVersionGoToStdout) {
  EXPECT_TRUE(succeeds({"--help"}));
  EXPECT_TRUE(contains(out, "--save_snapshot"));
  EXPECT_TRUE(succeeds({"--version"}));
  EXPECT_TRUE(out.starts_with("hashlight "));
}

TEST_F(CommandLine, AWrongCommandLineExitsWithTwo) {
  for (const Arguments& wrong : std::vector<Arguments>{{"--frobnicate"},
                                                       {"--seconds"},
                                                       {"--seconds", "nan"},
                                                       {"--n_steps", "-4"},
                                                       {"--n_steps", "1.5"},
                                                       {"--downscale", "0"},
                                                       {"--holdout", "1"},
                                                       {"--backend", "metal"},
                                                       {"--device", "-1"},
                                                       {"--device", "0", "--backend", "cpu"},
                                                       {"--background", "1,2"},
                                                       {"--crop", "0,0,0,1,1"},
                                                       {"--crop", "0,0,0,1,-1,1"},
                                                       {"--aperture", "1"},
                                                       {"--tone_curve", "warm"},
                                                       {"--video_render_range", "3", "2"},
                                                       {"--vr"},
                                                       {"--report", ""},
                                                       {"--scene", ""},
                                                       {"--mode", "sdf"},
                                                       {"--gui", "--no-gui"},
                                                       {"--no-train", "--seconds", "1"},
                                                       {"--screenshot_frames", "1"}}) {
    EXPECT_TRUE(refuses(wrong, wrong[0], 2)) << wrong[0];
  }
}

TEST_F(CommandLine, BadInputsGetOneLineThatNamesThem) {
  EXPECT_TRUE(refuses({"absent"}, "absent"));
  dir.write("cut.json", R"({"frames": [{)");
  EXPECT_TRUE(refuses({"cut.json"}, "cut.json"));
  dir.write("config.json", R"({"encoding": {"otype": "Frequency"}})");
  EXPECT_TRUE(refuses({"fog", "config.json"}, "config.json"));
  EXPECT_TRUE(refuses({"fog", "--set", "training.batch_size=1"}, "batch_size"));
  dir.write("cut.hlight", "HLIGHT and no more");
  EXPECT_TRUE(refuses({"cut.hlight"}, "cut.hlight"));
  EXPECT_TRUE(refuses({"fog", "--gui"}, "--gui"));
  EXPECT_TRUE(refuses({"fog", "--device", "999"}, "--device: there is no GPU 999"));
  for (const auto& photo : fs::directory_iterator(dir / "fog/photos")) fs::resize_file(photo, 20);
  EXPECT_TRUE(refuses({"fog"}, "0.png"));
}

TEST_F(CommandLine, BadOutputsAreRefusedBeforeTraining) {
  const Arguments slow{"fog", "--holdout", "5", "--seconds", "1000"};
  dir.write("plain", "");
  for (const char* flag : {"--save_snapshot", "--report", "--screenshot_dir"}) {
    EXPECT_TRUE(refuses(slow + Arguments{flag, "plain/below"}, "plain/below")) << flag;
  }
  EXPECT_TRUE(refuses(slow + Arguments{"--screenshot_dir", "fog/photos"}, "would be replaced"));
  for (const char* flag : {"--save_snapshot", "--report"}) {
    EXPECT_TRUE(refuses(slow + Arguments{flag, "fog/transforms.json"}, "is an input")) << flag;
    EXPECT_TRUE(refuses(slow + Arguments{flag, "x", "--screenshot_dir", "x"}, "is a folder"));
    EXPECT_TRUE(refuses(slow + Arguments{flag, "y/"}, "is a folder")) << flag;
    for (const char* made : {"x", "y"}) fs::remove(dir / made);
  }
  EXPECT_TRUE(refuses(slow + Arguments{"--save_snapshot", "z", "--report", "./z"}, "own name"));
  EXPECT_TRUE(refuses({"fog", "--time_frames"}, "no held-out views"));
}

TEST_F(CommandLine, InspectPrintsTheFramesAndNamesTheSkipped) {
  fs::remove(dir / "fog/photos/9.png");
  ASSERT_TRUE(succeeds({"--training-data=fog", "--inspect", "--downscale", "2"}));
  const json scene = json::parse(out);
  EXPECT_EQ(scene["frames"].size(), 9);
  EXPECT_EQ(scene["frames"][0]["width"], 8);
  EXPECT_EQ(scene["skipped"][0]["image"], "photos/9.png");
  EXPECT_TRUE(contains(err, "photos/9.png"));
}

TEST_F(CommandLine, OtherSpellingsOfAConfigAreInspectedAlike) {
  const auto inspected = [&](std::string_view config) {
    EXPECT_TRUE(succeeds({"fog", dir.write("net.json", config), "--inspect"}));
    return out;
  };
  const std::string plain = inspected(R"({"parent": "cpu", "encoding": {"n_levels": 5}})");
  EXPECT_EQ(json::parse(plain)["config"]["encoding"]["n_levels"], 5);
  EXPECT_EQ(inspected(R"({"encoding": {"n_levels": 0.5e1}, "parent": "cpu",})"), plain);
  EXPECT_EQ(inspected("\xef\xbb\xbf{\"parent\":\"cpu\",\r\n\"encoding\":{\"n_levels\":\"5\"}}"),
            plain);
  dir.write("net.json", R"({"parent": "cpu", "encoding": {"n_levels": NaN}})");
  EXPECT_TRUE(refuses({"fog", "net.json", "--inspect"}, "net.json:1: NaN is not a finite number"));
  EXPECT_TRUE(refuses({dir.write("net.json", "")}, "net.json: is empty"));
}

TEST_F(CommandLine, WithoutAFileItOpensTheDemoScene) {
  ASSERT_TRUE(succeeds({"--inspect"}));
  const std::string unnamed = out;
  ASSERT_TRUE(succeeds({"--inspect", demo_dir().string()}));
  EXPECT_EQ(unnamed, out);
}

TEST_F(CommandLine, TheReportScoresTheScreenshots) {
  ASSERT_TRUE(trains({"fog", "--no_gui", "--holdout", "5", "--report", "report.json", "--profile",
                      "--screenshot-dir", "shots", "--save-snapshot", "/dev/null"}));
  const json result = report();
  EXPECT_EQ(result["backend"], "cpu");
  EXPECT_EQ(result["steps"], 3);
  EXPECT_TRUE(result["device"].is_string());
  for (const char* key :
       {"load_seconds", "startup_seconds", "train_seconds", "ssim", "peak_device_mib"}) {
    EXPECT_TRUE(result.at(key).is_number()) << key;
  }
  EXPECT_EQ(result.at("stages").at(0).at("per"), "step");
  EXPECT_FALSE(fs::exists(dir / "fog.hlight"));

  ASSERT_EQ(result["views"].size(), 2);
  const json& view = result["views"][1];
  EXPECT_EQ(view["name"], "photos/5.png");
  const Photo shot = load_photo(dir / "shots/5.png"), photo = load_photo(dir / "fog/photos/5.png");
  double error = 0;
  for (int i = 0; i < 16 * 12; ++i) {
    const Vec3 miss = shot.at(i % 16, i / 16).rgb - photo.at(i % 16, i / 16).rgb;
    error += dot(miss, miss) / (16 * 12 * 3);
  }
  EXPECT_NEAR(view["psnr"], -10 * std::log10(error), 1e-3);
  EXPECT_NEAR(result["psnr"],
              (view["psnr"].get<double>() + result["views"][0]["psnr"].get<double>()) / 2, 1e-9);
}

TEST_F(CommandLine, TrainingSavesByItselfAndOverwritesNothing) {
  dir.write("fog.hlight", "precious");
  ASSERT_TRUE(trains({"fog"}));
  EXPECT_TRUE(contains(err, "--no-gui"));
  EXPECT_TRUE(contains(out, "saved fog-2.hlight"));
  EXPECT_EQ(read_text(dir / "fog.hlight"), "precious");
  EXPECT_GT(fs::file_size(dir / "fog-2.hlight"), 0);
}

TEST_F(CommandLine, ASnapshotRendersTheSamePicturesWithoutItsPhotos) {
  const Arguments shots{"--screenshot_transforms",
                        "fog/transforms.json",
                        "--screenshot_frames",
                        "2",
                        "7",
                        "--screenshot_spp",
                        "2",
                        "--screenshot_dir"};
  ASSERT_TRUE(
      trains(Arguments{"fog", "--save_snapshot", "a.hlight"} + shots + Arguments{"before"}));
  ASSERT_TRUE(succeeds(Arguments{"a.hlight"} + shots + Arguments{"after"}));
  EXPECT_EQ(std::distance(fs::directory_iterator(dir / "after"), {}), 2);
  EXPECT_EQ(read_file(dir / "before/7.png"), read_file(dir / "after/7.png"));
  EXPECT_GT(load_photo(dir / "after/7.png").at(8, 6).rgb.x, 0);

  ASSERT_TRUE(succeeds({"--snapshot", "a.hlight", "--screenshot_dir", "home", "--width", "8"}));
  EXPECT_EQ(load_photo(dir / "home/home.png").height, 6);
}

TEST_F(CommandLine, ASnapshotTrainsFurtherOnlyWithABudgetAndPhotos) {
  ASSERT_TRUE(trains({"fog"}));
  write_unseen_fog(dir, "new.json", 10, 5);
  ASSERT_TRUE(succeeds({"fog.hlight", "fog", "--test_transforms", "fog/new.json", "--report",
                        "report.json", "--save_snapshot", "light.hlight", "--no_optimizer_state"}));
  EXPECT_EQ(report()["steps"], 3);
  EXPECT_EQ(report()["views"].size(), 10);
  EXPECT_LT(fs::file_size(dir / "light.hlight"), fs::file_size(dir / "fog.hlight"));

  ASSERT_TRUE(succeeds({"fog.hlight", "fog", "--n_steps", "2", "--report", "report.json"}));
  EXPECT_EQ(report()["steps"], 5);
  EXPECT_TRUE(report()["psnr"].is_null());
  EXPECT_TRUE(refuses({"fog.hlight", "--n_steps", "2"}, "no photos"));
}

TEST_F(CommandLine, TestTransformsWithSplitsLeaveOutTheTrainingFrames) {
  ASSERT_TRUE(trains({"fog"}));
  write_unseen_fog(dir, "transforms_test.json", 2, 5);
  ASSERT_TRUE(succeeds(
      {"fog.hlight", "--test_transforms", "fog", "--holdout", "5", "--report", "report.json"}));
  EXPECT_EQ(report()["views"].size(), 2);
  EXPECT_TRUE(contains(err, "--holdout is not applied"));
}

TEST_F(CommandLine, LeadingZerosAreNotOctal) {
  ASSERT_TRUE(succeeds({"fog", "--inspect", "--holdout", "09"}));
  EXPECT_EQ(json::parse(out)["frames"].back()["image"], "photos/9.png");
}

TEST_F(CommandLine, FramesAreTimed) {
  write_unseen_fog(dir, "far.json", 1, 60);  // Few of the many rays meet the scene.
  ASSERT_TRUE(trains({"fog", "--test_transforms", "fog/far.json", "--time_frames",
                      "--render_step_scale", "8", "--report", "report.json"}));
  for (const char* key : {"milliseconds", "samples_per_ray", "psnr"}) {
    EXPECT_GT(report().at("frame").at(key), 0) << key;
  }
}

}  // namespace
}  // namespace hashlight::testing
