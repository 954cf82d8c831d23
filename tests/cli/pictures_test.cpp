// The flags for screenshots, video and export.
#include "cli/command_line.h"
#include "support/environment.h"

namespace hashlight::testing {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTwoKeys = R"({"duration_seconds": 1, "path": [
    {"R": [1, 0, 0, 0], "T": [0.5, 0.5, 2], "fov": 30, "scale": 1, "slice": 0, "dof": 0},
    {"R": [1, 0, 0, 0], "T": [0.6, 0.5, 2], "fov": 30, "scale": 1, "slice": 0, "dof": 0}]})";

TEST_F(CommandLine, TheLookChangesScreenshotsAndNotScores) {
  ASSERT_TRUE(trains({"fog", "--holdout", "9"}));
  const auto shot = [&](const Arguments& look) {
    EXPECT_TRUE(succeeds(Arguments{"fog", "fog.hlight", "--holdout", "9", "--report", "report.json",
                                   "--screenshot_dir", "shots"} +
                         look));
    return read_file(dir / "shots/0.png");
  };
  const auto plain = shot({});
  const double psnr = report()["psnr"];
  for (const Arguments& look : std::vector<Arguments>{{"--exposure", "-1"},
                                                      {"--tone_curve", "aces"},
                                                      {"--render_mode", "opacity"},
                                                      {"--aperture", "2", "--focus_distance", "1"},
                                                      {"--transparent"}}) {
    EXPECT_NE(shot(look), plain) << look[0];
    EXPECT_EQ(report()["psnr"], psnr) << look[0];
  }
  EXPECT_TRUE(load_photo(dir / "shots/0.png").has_alpha);
  shot({"--transparent", "--set", "marching.sky=true"});
  EXPECT_FALSE(load_photo(dir / "shots/0.png").has_alpha);
  shot({"--transparent", "--set", "marching.sky=true", "--hide_sky"});
  EXPECT_TRUE(load_photo(dir / "shots/0.png").has_alpha);

  shot({"--screenshot_format", "exr", "--screenshot_depth", "--screenshot_normals"});
  for (const char* name : {"9.exr", "9.depth.exr", "9.normals.exr"}) {
    EXPECT_EQ(load_photo(dir / "shots" / name).width, 16) << name;
  }
  shot({"--screenshot_depth", "--depth_format", "png"});
  EXPECT_TRUE(load_photo(dir / "shots/9.depth.png").format.wide);
}

TEST_F(CommandLine, ACropBoxIsSavedInEitherFormatAndCanBeLifted) {
  const auto shows_left_edge = [&](const Arguments& arguments) {
    EXPECT_TRUE(succeeds(arguments + Arguments{"--screenshot_dir", "shots", "--transparent"}));
    const Photo shot = load_photo(dir / "shots/home.png");
    EXPECT_GT(shot.at(12, 6).alpha, 0);
    return shot.at(2, 6).alpha > 0;
  };
  for (const char* name : {"a.hlight", "a.ingp"}) {
    ASSERT_TRUE(trains({"fog", "--crop", "-2,0,-2,2,2,2", "--save_snapshot", name}));
    EXPECT_FALSE(shows_left_edge({name}));
    EXPECT_TRUE(shows_left_edge({name, "--crop", "none"}));
  }
}

TEST_F(CommandLine, InstantNgpsTrainingFlagsReachTheConfig) {
  ASSERT_TRUE(trains(
      {"fog", "--nerf_compatibility", "--near_distance", "0", "--set", "training.distortion=0.5"}));
  const std::string snapshot = read_text(dir / "fog.hlight");
  for (const char* entry :
       {R"("random_background":false)", R"("near_distance":0.0)", R"("distortion":0.5)"}) {
    EXPECT_TRUE(contains(snapshot, entry)) << entry;
  }
}

TEST_F(CommandLine, ABlackBackdropNeedNotBeSolidButALetterboxIsNone) {
  const auto trains_over_black = [&](int margin, const Arguments& flags) {
    Picture picture{16, 12, std::vector<Rgba>(16 * 12, {{}, 1})};
    for (int y = 2; y < 10; ++y) {
      for (int x = margin; x < 16 - margin; ++x) picture.pixels[16 * y + x].rgb.x = 1;
    }
    for (int i = 0; i < 10; ++i) save_png(dir / fmt::format("fog/photos/{}.png", i), picture, {});
    EXPECT_TRUE(trains(Arguments{"fog", "--save_snapshot", "a.hlight"} + flags));
    return contains(read_text(dir / "a.hlight"), R"("random_background":false)");
  };
  EXPECT_FALSE(trains_over_black(0, {}));
  EXPECT_TRUE(trains_over_black(2, {}));
  EXPECT_TRUE(contains(err, "backdrop is plain black"));
  EXPECT_FALSE(trains_over_black(2, {"--set", "training.random_background=true"}));
}

TEST_F(CommandLine, SharpeningSparesHeldOutPhotos) {
  const auto score = [&](const char* amount) {
    EXPECT_TRUE(trains({"fog", "--holdout", "9", "--sharpen", amount, "--report", "report.json"}));
    return report()["psnr"];
  };
  Picture striped{16, 12, {}};
  for (int i = 0; i < 16 * 12; ++i) striped.pixels.push_back({{i % 2 * 0.3F + 0.3F, 0, 0}, 1});
  save_png(dir / "fog/photos/0.png", striped, {});
  EXPECT_EQ(score("1"), score("0"));
  save_png(dir / "fog/photos/1.png", striped, {});
  EXPECT_NE(score("1"), score("0"));
}

TEST_F(CommandLine, BadVideosAndExportsAreRefusedBeforeTraining) {
  const Arguments slow{"fog", "--seconds", "1000"};
  EXPECT_TRUE(refuses(slow + Arguments{dir.write("none.json", R"({"path": []})")}, "no cameras"));
  EXPECT_TRUE(refuses(slow + Arguments{"--video_output", "a.gif"}, "a.gif"));
  EXPECT_TRUE(refuses(slow + Arguments{"--video_output", "fog/photos/%d.png"}, "be replaced"));
  EXPECT_TRUE(
      refuses(slow + Arguments{"--video_output", "a.png", "--video_render_range", "900", "-1"},
              "only frames 0 to 479"));
  EXPECT_TRUE(refuses(slow + Arguments{"--test_transforms", "fog/photos"}, "have no cameras"));
  EXPECT_TRUE(refuses(
      slow + Arguments{"--save_snapshot", "a.ingp", "--set", "rgb_network.n_extra_inputs=2"},
      "a.ingp: instant-ngp keeps"));
}

TEST_F(CommandLine, APathIsFilmedAsFramesOrAsAVideoThatReplacesNothing) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  dir.write("path.json", kTwoKeys);
  ASSERT_TRUE(trains({"fog", "--video_camera_path", "path.json", "--video_output", "out/%02d.png",
                      "--width", "16", "--video_fps", "2", "--video_n_seconds", "3", "--video_spp",
                      "2", "--video_render_range", "4", "-1", "--video_camera_smoothing"}));
  EXPECT_EQ(std::distance(fs::directory_iterator(dir / "out"), {}), 2);
  EXPECT_GT(load_photo(dir / "out/05.png").at(8, 9).rgb.x, 0);

  dir.write("video.mp4", "precious");
  ASSERT_TRUE(succeeds({"fog.hlight", "path.json", "--height", "18", "--video_fps", "5"}));
  EXPECT_TRUE(contains(out, "wrote 5 frames to video-2.mp4"));
  EXPECT_EQ(read_text(dir / "video.mp4"), "precious");
}

TEST_F(CommandLine, AVideosNameReachesFfmpegAsPlainText) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  const std::string name = "-y 'a' \"$HOME\" %d.mp4";
  const Arguments film{"fog", "--width", "16", "--height", "16", "--video_n_seconds", "0.1"};
  ASSERT_TRUE(trains(film + Arguments{"--video_output=" + name}));
  EXPECT_TRUE(contains(read_text(dir / name), "ftyp"));
}

}  // namespace
}  // namespace hashlight::testing
