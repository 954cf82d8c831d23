// Signals to a run without the window.
#include <thread>

#include "cli/command_line.h"
#include "support/environment.h"

namespace hashlight::testing {
namespace {

class Interrupted : public CommandLine {
 protected:
  /// Runs the program until it is `ready`, and expects `signal` to end it.
  template <typename Ready>
  void interrupt(const Arguments& arguments, int signal, Ready ready) {
    // A background job of a shell would inherit an ignored SIGINT.
    static_cast<void>(std::signal(signal, SIG_DFL));
    Process process(Arguments{"XDG_CACHE_HOME=" + (dir / "cache").string(), HASHLIGHT_EXECUTABLE,
                              "--backend", "cpu"} +
                        arguments,
                    dir.path());
    for (err.clear(); process.running() && !ready(); err = process.err()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    ASSERT_TRUE(process.running()) << process.err();
    process.send(signal);
    EXPECT_EQ(process.wait(), -signal);
    out = process.out();
    err = process.err();
  }

  bool has_begun() const { return contains(err, "backend:"); }
};

TEST_F(Interrupted, TrainingIsSavedAndNothingElseIsDone) {
  for (const int signal : {SIGINT, SIGTERM}) {
    interrupt({"fog", "--seconds", "1000", "--report", "report.json"}, signal,
              [&] { return has_begun(); });
    EXPECT_TRUE(out.starts_with("saved fog")) << out;
    EXPECT_FALSE(std::filesystem::exists(dir / "report.json"));
  }
  const std::string last_words = err;
  ASSERT_TRUE(succeeds({"fog-2.hlight", "--report", "report.json"}));
  const int steps = report()["steps"];
  EXPECT_GT(steps, 0);
  EXPECT_TRUE(contains(last_words, fmt::format("interrupted at step {};", steps))) << last_words;
}

TEST_F(Interrupted, ColmapEndsTooAndSoDoItsChildren) {
  const auto colmap = dir.write("bin/colmap", R"(#!/bin/sh
[ "$2" = --help ] && exit
sleep 1000 &
echo $! >"$0.new" && mv "$0.new" "$0.child"
wait)");
  std::filesystem::permissions(colmap, std::filesystem::perms::owner_all);
  const ScopedPath path((dir / "bin:").string() + std::getenv("PATH"));
  const std::filesystem::path child = dir / "bin/colmap.child";
  interrupt({"fog/photos"}, SIGINT, [&] { return std::filesystem::exists(child); });

  // A process that has ended has no executable, even if nothing has waited for it.
  const std::string executable = fmt::format("/proc/{}/exe", std::stoi(read_text(child)));
  std::error_code gone;
  for (int wait = 0; wait < 3000 && std::filesystem::exists(executable, gone); ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_FALSE(std::filesystem::exists(executable, gone));
}

TEST_F(Interrupted, AVideoLeavesNoFile) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  ASSERT_TRUE(trains({"fog"}));
  interrupt(
      {"fog.hlight", "--video_output", "out/a.mp4", "--width", "16", "--video_n_seconds", "1000"},
      SIGTERM, [&] { return has_begun() && !std::filesystem::is_empty(dir / "out"); });
  EXPECT_TRUE(std::filesystem::is_empty(dir / "out"));
}

}  // namespace
}  // namespace hashlight::testing
