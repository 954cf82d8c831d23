// The real program on a virtual display.
#pragma once

#include <fmt/format.h>

#include "cli/fog_scene.h"
#include "session/fog_session.h"
#include "support/eventually.h"
#include "viewer/desktop.h"

namespace hashlight::testing {

inline constexpr int kWindowWidth = 720, kWindowHeight = 420;
/// The scene's part of the window, and in it the place of messages and what is below that.
inline constexpr int kMiddleX = 536, kMiddleY = 209;
inline constexpr Rectangle kBannerArea{370, 40, 700, 90}, kSceneArea{354, 110, 718, 310};
inline constexpr Rectangle kStatusArea{0, 394, 100, 420};

// The scenes are orange or green fog, in front of a blue background. What is lit is orange too.
inline bool is_orange(Pixel p) { return p.red > p.blue + 60; }
inline bool is_green(Pixel p) { return p.green > 120 && p.red < 60; }
inline bool is_background(Pixel p) { return p.blue > 240 && p.red < 15; }
inline bool is_error_text(Pixel p) {
  return p.red > 200 && p.blue > 90 && p.blue < 130 && p.green < 140;
}

class WindowTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!desktop.missing().empty()) GTEST_SKIP() << "needs " << desktop.missing();
  }

  void launch(Arguments arguments) {
    arguments.insert(arguments.begin(),
                     {write_fog_scene(dir).string(), "--set=training.batch_size=2048",
                      "--set=marching.occupancy_resolution=32"});
    launch_with(arguments);
  }

  void launch_with(Arguments arguments) {
    if (!std::filesystem::exists(dir / "hashlight/viewer.json")) {
      dir.write("hashlight/viewer.json", R"({"samples_at_rest": 1, "desktop_dialogs": false})");
    }
    arguments.insert(
        arguments.begin(),
        {"XDG_CONFIG_HOME=" + dir.path().string(), "XDG_STATE_HOME=" + dir.path().string(),
         "XDG_CACHE_HOME=" + dir.path().string(), "XDG_CURRENT_DESKTOP=",
         fmt::format("PATH={}:{}", (dir / "bin").string(), std::getenv("PATH")),
         HASHLIGHT_EXECUTABLE, "--gui", "--backend=cpu", "--render_step_scale=8",
         "--background=0,0,1", fmt::format("--width={}", kWindowWidth),
         fmt::format("--height={}", kWindowHeight)});
    program.emplace(arguments, dir.path(), desktop.display());
  }

  /// Trains a little, and steps back until all of the scene is in sight.
  void launch_trained(Arguments arguments = {}) {
    arguments.emplace_back("--n_steps=60");
    launch(arguments);
    ASSERT_TRUE(until([&] { return orange().count > 50000 && !says_training(); }));
    step_back();
  }

  void step_back() {
    desktop.act(fmt::format("mousemove {} {} click --repeat 16 --delay 1 5", kMiddleX, kMiddleY));
    ASSERT_TRUE(until([&] { return sees_all(); }));
  }

  ::testing::AssertionResult until(const std::function<bool()>& condition) {
    if (eventually([&] { return !program->running() || condition(); }) && program->running()) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << orange().count << " orange pixels; " << program->err();
  }

  Patch orange() const { return desktop.find(kSceneArea, is_orange); }
  bool sees_all() const { return orange().count > 8000 && orange().count < 22000; }
  bool says_training() const { return desktop.find(kStatusArea, is_orange).count > 0; }
  /// A dialog dims all that is behind it, until the background no longer counts.
  bool has_dialog() const { return desktop.find(kSceneArea, is_background).count == 0; }

  void click(int x, int y) const { desktop.act(fmt::format("mousemove {} {} click 1", x, y)); }

  /// Drags to the right, as fast as xdotool can.
  void drag(int button, int from_x, int length) const {
    desktop.act(fmt::format("mousemove {1} {2} mousedown {0} mousemove {3} {2} mouseup {0}", button,
                            from_x, kMiddleY, from_x + length));
  }

  /// Opens a dialog for saving with `keys`, takes the name that it suggests, and waits for the
  /// file.
  void write_by(const std::string& keys, const std::string& file) {
    desktop.act("key " + keys);
    ASSERT_TRUE(until([&] { return has_dialog(); }));
    desktop.act("key Return");
    ASSERT_TRUE(until([&] { return std::filesystem::exists(dir / file) && !has_dialog(); }));
  }

  void expect_success() {
    ASSERT_TRUE(eventually([&] { return !program->running(); }));
    EXPECT_EQ(program->wait(), 0) << program->err();
  }

  ScratchDir dir;
  Desktop desktop{kWindowWidth, kWindowHeight};
  std::optional<Process> program;
};

inline Workspace workspace_of(const std::filesystem::path& snapshot) {
  return OpenModel({.backend = BackendChoice::kCpu, .snapshot = snapshot}).workspace();
}

inline bool is_lit_button(Pixel p) { return p.red > 240 && p.green > 160 && p.blue < 100; }

}  // namespace hashlight::testing
