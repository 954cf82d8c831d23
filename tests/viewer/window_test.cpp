// These drive the real window on a virtual display, and read its pixels.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "cli/fog_scene.h"
#include "cli/process.h"
#include "viewer/eventually.h"

namespace hashlight::testing {
namespace {

constexpr int kWidth = 600, kHeight = 400;
// The part of the window that shows the scene, a little inside its edges.
constexpr int kViewLeft = 280, kViewBottom = 360;
constexpr int kStatusBarTop = 376;

struct Pixel {
  std::uint8_t blue, green, red, spare;
};

/// What the view shows of an orange scene in front of a blue background.
struct Sight {
  int background = 0;  ///< Pixels.
  int scene = 0;
  double scene_x = 0;  ///< The middle of the scene's pixels.
};

class WindowTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (Process({"xdotool", "version"}, dir.path()).wait() == Process::kNotFound) {
      GTEST_SKIP() << "needs xdotool";
    }
    server.emplace(
        Arguments{"Xvfb", "-displayfd", "1", "-fbdir", ".", "-nolisten", "tcp", "-noreset",
                  "-nocursor", "-screen", "0", fmt::format("{}x{}x24", kWidth, kHeight)},
        dir.path());
    ASSERT_TRUE(eventually([&] { return contains(server->out(), "\n") || !server->running(); }));
    if (!server->running()) GTEST_SKIP() << "needs Xvfb: " << server->err();
    display = fmt::format(":{}", std::stoi(server->out()));
  }

  void launch(Arguments arguments) {
    arguments.insert(arguments.begin(),
                     {HASHLIGHT_EXECUTABLE, "--gui", "--backend=cpu", write_fog_scene(dir).string(),
                      "--set=training.batch_size=2048", "--set=marching.occupancy_resolution=32",
                      "--background=0,0,1", fmt::format("--width={}", kWidth),
                      fmt::format("--height={}", kHeight)});
    program.emplace(arguments, dir.path(), display);
  }

  void xdotool(const std::string& words) {
    Arguments command{"xdotool"};
    std::istringstream stream(words);
    for (std::string word; stream >> word;) command.push_back(word);
    ASSERT_EQ(Process(command, dir.path(), display).wait(), 0);
  }

  /// The server keeps its screen in a file, which ends with the pixels.
  std::vector<Pixel> screen() const {
    const std::vector<std::uint8_t> file = read_file(dir / "Xvfb_screen0");
    std::vector<Pixel> pixels(kWidth * kHeight);
    const std::size_t size = pixels.size() * sizeof(Pixel);
    std::memcpy(pixels.data(), std::span(file).last(size).data(), size);
    return pixels;
  }

  /// The status bar says so in amber.
  bool says_training() const {
    const std::vector<Pixel> pixels = screen();
    return std::any_of(pixels.begin() + kWidth * kStatusBarTop, pixels.end(),
                       [](Pixel pixel) { return pixel.red > pixel.blue + 100; });
  }

  Sight look() const {
    const std::vector<Pixel> pixels = screen();
    Sight sight;
    for (int y = 0; y < kViewBottom; ++y) {
      for (int x = kViewLeft; x < kWidth; ++x) {
        const Pixel pixel = pixels[y * kWidth + x];
        if (pixel.blue > 240 && pixel.red < 15) ++sight.background;
        if (pixel.red < 40) continue;
        ++sight.scene;
        sight.scene_x += (x - sight.scene_x) / sight.scene;
      }
    }
    return sight;
  }

  /// Holds a button and keeps moving the pointer right until `condition` holds.
  template <typename Condition>
  bool drag_until(int button, int from_x, int stride, Condition condition) {
    xdotool(fmt::format("mousemove {} 180 mousedown {}", from_x, button));
    const bool met = eventually([&] {
      xdotool(fmt::format("mousemove_relative {} 0 sleep 0.1", stride));
      return condition(look());
    });
    xdotool(fmt::format("mouseup {}", button));
    return met;
  }

  ScratchDir dir;
  std::optional<Process> server, program;
  std::string display;
};

TEST_F(WindowTest, TrainsMovesSavesAndAsksBeforeQuitting) {
  launch({"--n_steps=20"});
  ASSERT_TRUE(eventually([&] { return look().scene > 50000 && !says_training(); }))
      << program->err();
  EXPECT_TRUE(contains(program->err(), "display: upload"));

  xdotool("mousemove 440 180 click --repeat 22 --delay 1 5");
  ASSERT_TRUE(eventually([&] { return look().scene > 50 && look().scene < 8000; })) << "zoom";
  ASSERT_TRUE(drag_until(2, 500, 5, [](const Sight& sight) { return sight.scene_x > 470; }))
      << "pan";
  ASSERT_TRUE(drag_until(1, kViewLeft, 15, [](const Sight& sight) {
    return sight.scene > 50 && sight.scene_x < 440;
  })) << "orbit";
  xdotool("key shift+r");
  ASSERT_TRUE(eventually([&] { return look().scene > 50000; }));
  xdotool("click --repeat 22 --delay 1 5 key t");
  ASSERT_TRUE(eventually([&] { return says_training() && look().background > 50000; }));

  // The question dims all that is behind it.
  xdotool("key ctrl+q");
  ASSERT_TRUE(eventually([&] { return look().background == 0; }));
  ASSERT_TRUE(program->running());
  xdotool("key ctrl+s");
  ASSERT_TRUE(eventually([&] { return !program->running(); }));
  EXPECT_EQ(program->wait(), 0) << program->err();
  EXPECT_TRUE(std::filesystem::exists(dir / "fog.hlight"));
}

TEST_F(WindowTest, WithABudgetAndOutputsItClosesByItself) {
  launch({"--n_steps=5", "--report=report.json", "--save_snapshot=a.hlight"});
  ASSERT_TRUE(eventually([&] { return !program->running(); }));
  ASSERT_EQ(program->wait(), 0) << program->err();
  EXPECT_TRUE(contains(read_text(dir / "report.json"), "\"steps\": 5,"));
  EXPECT_TRUE(std::filesystem::exists(dir / "a.hlight"));
  EXPECT_FALSE(std::filesystem::exists(dir / "fog.hlight"));
}

TEST_F(WindowTest, ClosingByItselfKeepsTheTraining) {
  launch({"--n_steps=2", "--report=report.json"});
  ASSERT_TRUE(eventually([&] { return !program->running(); }));
  ASSERT_EQ(program->wait(), 0) << program->err();
  EXPECT_TRUE(std::filesystem::exists(dir / "fog.hlight"));
}

}  // namespace
}  // namespace hashlight::testing
