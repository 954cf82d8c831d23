// From the program's start to a model that trains on the right photos, in the real window.
#include <csignal>

#include "session/left_out.h"
#include "session/photo_source.h"
#include "viewer/window_fixture.h"

namespace hashlight::testing {
namespace {

class OpeningTest : public WindowTest {
 protected:
  void install(const std::string& name, const std::string& script) {
    std::filesystem::permissions(dir.write("bin/" + name, "#!/bin/sh\n" + script),
                                 std::filesystem::perms::owner_all);
  }

  /// By its first button.
  bool shows_start() const { return desktop.find({30, 90, 230, 220}, is_lit_button).count > 4000; }
  bool shows_loading() const {
    const auto is_text = [](Pixel p) { return p.red > 200 && p.blue > 200; };
    return desktop.find({80, 135, 300, 160}, is_text).count > 20 && !shows_start();
  }
};

TEST_F(OpeningTest, TheStartScreenOpensThroughTheDesktopAndThenHasTheWorksPicture) {
  write_fog_scene(dir);
  dir.write("hashlight/viewer.json", R"({"samples_at_rest": 1})");
  install("zenity", R"(echo "$@" > asked; until [ -e go ]; do sleep 0.05; done; echo "$PWD/fog")");
  const Arguments quick{"--set=training.batch_size=2048", "--set=marching.occupancy_resolution=32"};
  launch_with(quick);
  ASSERT_TRUE(until([&] { return shows_start(); }));
  click(100, 125);
  ASSERT_TRUE(until([&] { return !shows_start(); })) << "the window lives, and says that it waits";
  dir.write("go", "");
  ASSERT_TRUE(until([&] { return says_training() && orange().count > 50000; }));
  EXPECT_TRUE(contains(read_text(dir / "asked"), "--directory"));
  desktop.act("key ctrl+q");
  ASSERT_TRUE(until([&] { return !says_training(); })) << "it asks";
  desktop.act("key ctrl+d");
  ASSERT_NO_FATAL_FAILURE(expect_success());

  launch_with(quick);
  ASSERT_TRUE(until([&] {
    return shows_start() && desktop.find({30, 230, 230, 320}, is_orange).count > 15000;
  }));
  click(100, 270);
  EXPECT_TRUE(until([&] { return says_training() && orange().count > 50000; }));
}

TEST_F(OpeningTest, RecentWorkKeepsItsPhotosHeldOut) {
  launch({"--holdout=3", "--n_steps=2", "--save_snapshot=fog.hlight"});
  ASSERT_NO_FATAL_FAILURE(expect_success());
  dir.write("hashlight/viewer.json", R"({"recent": [["fog.hlight", "fog"]]})");
  launch_with({});
  ASSERT_TRUE(until([&] { return shows_start(); }));
  desktop.act("key 1");
  ASSERT_TRUE(until([&] { return contains(program->err(), "display: "); }));
  desktop.act("key t");
  ASSERT_TRUE(until([&] { return says_training() && orange().count > 50000; }));
  program->send(SIGTERM);
  program->wait();
  const auto saved = snapshots_in(dir / "hashlight/autosave");
  ASSERT_EQ(saved.size(), 1U);
  const auto source = find_photo_source(workspace_of(saved.front()), saved.front());
  EXPECT_EQ(source.value_or(PhotoSource{}).options.holdout, 3);
}

TEST_F(OpeningTest, ASearchForCamerasIsCancelledAndTheDemoIsNotAskedAbout) {
  install("colmap", "exec sleep 600");
  std::filesystem::rename(write_fog_scene(dir) / "photos", dir / "plain");
  launch_with({"plain", "--downscale=16", "--set=training.batch_size=1024"});
  ASSERT_TRUE(until([&] { return shows_loading(); }));
  desktop.act("key Escape");
  ASSERT_TRUE(until([&] { return shows_start(); }));
  desktop.act("key d");
  ASSERT_TRUE(until([&] { return says_training(); }));
  click(147, 266);  // The left end of the goal's slider, which is a second.
  ASSERT_TRUE(until([&] { return !says_training(); }));
  desktop.act("key ctrl+q");
  expect_success();
  EXPECT_TRUE(snapshots_in(dir.path()).empty());
}

TEST_F(OpeningTest, ABadSceneEndsARunWithATaskAndIsOtherwiseShown) {
  dir.write("bad/transforms.json", fog_cameras(3, 4));
  for (const char* task : {"--n_steps=1", "--report=report.json"}) {
    launch_with({"bad", task});
    EXPECT_EQ(program->wait(), 1);
    EXPECT_TRUE(contains(program->err(), "hashlight: bad")) << program->err();
  }
  launch({"--set=no.such=1"});
  EXPECT_EQ(program->wait(), 1);
  launch_with({"bad"});
  ASSERT_TRUE(until([&] {
    return shows_start() && desktop.find({20, 90, 700, 140}, is_error_text).count > 20;
  }));
  desktop.act("key ctrl+q");
  EXPECT_EQ(program->wait(), 1);
}

TEST_F(OpeningTest, APhotoThatFitsBadlyIsLeftOutAndStaysOut) {
  write_fog_scene(dir);
  save_png(dir / "fog/photos/4.png", {16, 12, std::vector<Rgba>(16 * 12, {{0, 1, 0}, 1})}, {});
  launch_with({"fog", "--n_steps=20", "--set=training.batch_size=2048",
               "--set=marching.occupancy_resolution=32"});
  ASSERT_TRUE(until([&] { return orange().count > 10000 && !says_training(); }));
  constexpr Rectangle kFirstCard{375, 285, 460, 335};
  const auto green_in_first = [&] { return desktop.find(kFirstCard, is_green).count; };
  desktop.act("key shift+v");
  ASSERT_TRUE(until([&] { return green_in_first() > 4000; })) << "the worst comes first";
  click(374, 360);
  ASSERT_TRUE(until([&] { return green_in_first() == 0; })) << "unticked, it is dim";
  click(590, 255);
  ASSERT_TRUE(until([&] { return contains(program->err(), "skipped photos/4.png"); }));
  ASSERT_TRUE(until([&] { return desktop.find({366, 270, 470, 280}, is_error_text).count == 0; }));
  desktop.act("key ctrl+s");
  ASSERT_TRUE(until([&] { return desktop.find({600, 370, 700, 410}, is_lit_button).count > 500; }));
  desktop.act("key Return");
  ASSERT_TRUE(until([&] { return contains(read_text(dir / "hashlight/viewer.json"), ".hlight"); }));
  desktop.act("key ctrl+q");
  ASSERT_NO_FATAL_FAILURE(expect_success());
  EXPECT_EQ(noted_left_out(workspace_of(dir / "fog.hlight")), PhotoNames{"photos/4.png"});

  for (const Arguments& files : {Arguments{"fog.hlight"}, Arguments{"fog.hlight", "fog"}}) {
    launch_with(files);
    ASSERT_TRUE(until([&] { return contains(program->err(), "display: "); }));
    desktop.act("key t");
    EXPECT_TRUE(until([&] { return contains(program->err(), "skipped photos/4.png"); }));
  }
}

}  // namespace
}  // namespace hashlight::testing
