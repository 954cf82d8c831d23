// Checkpoints, resuming, divergence and full disks, in runs without the window.
#include <thread>

#include "cli/command_line.h"
#include "nerf/snapshot/snapshot.h"

namespace hashlight::testing {
namespace {

class Recovery : public CommandLine {
 protected:
  /// Runs the program until it has said `words` twice, then kills it.
  void kill_after(const Arguments& command, const std::string& words) {
    Process process(command, dir.path());
    while (process.running() && process.err().find(words) == process.err().rfind(words)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    process.send(SIGKILL);
    err = process.err();
    ASSERT_EQ(process.wait(), -SIGKILL) << err;
  }

  /// Those in the working folder, apart from the scene.
  std::ptrdiff_t files() const {
    return std::distance(std::filesystem::directory_iterator(dir.path()), {}) - 1;
  }

  const Arguments small{"--set", "training.batch_size=256",
                        "--set", "marching.occupancy_resolution=32",
                        "--set", "encoding.log2_hashmap_size=10"};
  const Arguments endless = Arguments{HASHLIGHT_EXECUTABLE, "fog",  "--backend",          "cpu",
                                      "--seconds",          "1000", "--checkpoint_every", "0.001"} +
                            small;
};

TEST_F(Recovery, AKilledRunLeavesOneCheckpointAndReplacesNothing) {
  dir.write("fog.hlight", "mine");
  kill_after(endless, "checkpoint at step");
  EXPECT_EQ(read_text(dir / "fog.hlight"), "mine");
  ASSERT_TRUE(succeeds({"fog-2.hlight", "--report", "report.json"}));
  EXPECT_GE(report()["steps"], 2);
  EXPECT_EQ(files(), 3);
}

TEST_F(Recovery, AFullDiskSparesTheOldSnapshotAndTrainingGoesOn) {
  ASSERT_TRUE(trains({"fog"}));
  const std::string before = read_text(dir / "fog.hlight");
  const Arguments with_little_room{"XDG_STATE_HOME=" + (dir / "fog/state").string(), "sh", "-c",
                                   R"(ulimit -f 64; exec "$@")", "sh"};
  Process process(
      with_little_room + endless + Arguments{"--n_steps", "50", "--save_snapshot", "fog.hlight"},
      dir.path());
  EXPECT_EQ(process.wait(), 1);
  EXPECT_TRUE(contains(process.err(), "warning: no checkpoint: fog.hlight: cannot write"));
  EXPECT_TRUE(contains(process.err(), "hashlight: fog.hlight: cannot write"));
  EXPECT_TRUE(read_text(dir / "fog.hlight") == before);
  EXPECT_EQ(files(), 1);
}

TEST_F(Recovery, DivergenceGoesBackAndSaysSo) {
  ASSERT_TRUE(succeeds(small + Arguments{"fog", "--n_steps", "5"}));
  Model model = load_snapshot(dir / "fog.hlight");
  ASSERT_TRUE(model.optimizer);
  std::ranges::fill(model.optimizer->first_moments, 1e38F);
  save_snapshot(dir / "fog.hlight", model);

  ASSERT_TRUE(succeeds({"fog", "fog.hlight", "--n_steps", "40", "--report", "report.json"}));
  EXPECT_TRUE(contains(err, "went back to step 5 and halved the learning rate")) << err;
  EXPECT_EQ(report()["steps"], 45);
}

TEST_F(Recovery, RepeatedDivergenceSavesTheLastGoodModelAndFails) {
  ASSERT_TRUE(succeeds(small + Arguments{"fog", "--n_steps", "5"}));
  // Adam then divides by nothing wherever a gradient vanishes, and no update of the occupancy grid
  // can hide that by emptying it.
  EXPECT_EQ(run({"fog", "fog.hlight", "--backend", "cpu", "--n_steps", "300", "--set",
                 "optimizer.learning_rate=10", "--set", "optimizer.beta2=0", "--set",
                 "optimizer.epsilon=1e-30", "--set", "optimizer.l2_reg=0", "--set",
                 "training.occupancy_interval=1000", "--set", "training.grid_decay=10"}),
            1);
  EXPECT_TRUE(contains(err, "training diverged 4 times and stays at step 5")) << err;
  ASSERT_TRUE(succeeds({"fog-2.hlight", "--report", "report.json"}));
  EXPECT_EQ(report()["steps"], 5);
}

TEST_F(Recovery, MessagesThatCannotBeWrittenStopNeitherTrainingNorFiles) {
  // The pipe's reader has gone before the program starts.
  const std::string broken_pipe = "mkfifo p; exec 3<>p 4>p 3<&-; rm p; ";
  for (const auto& [streams, exit_code] : {std::pair{">&4 2>&4", 1},
                                           {"2>&-", 0},
                                           {"2>/dev/full", 0},
                                           {">/dev/full", 1},
                                           {">&- 2>&-", 1}}) {
    Process process(Arguments{"sh", "-c", broken_pipe + "exec \"$@\" " + streams, "sh",
                              HASHLIGHT_EXECUTABLE, "fog", "--backend", "cpu", "--n_steps", "3",
                              "--save_snapshot", "a.hlight", "--report", "report.json"} +
                        small,
                    dir.path());
    EXPECT_EQ(process.wait(), exit_code) << streams;
    EXPECT_EQ(load_snapshot(dir / "a.hlight").info.step, 3) << streams;
    EXPECT_EQ(report()["steps"], 3) << streams;
    for (const char* name : {"a.hlight", "report.json"}) std::filesystem::remove(dir / name);
  }
}

TEST_F(Recovery, AFailedLastSaveGoesElsewhereAndTheOtherResultsAreWritten) {
  EXPECT_EQ(run(small + Arguments{"fog", "--backend", "cpu", "--n_steps", "3", "--save_snapshot",
                                  "/dev/full", "--report", "report.json"}),
            1);
  EXPECT_TRUE(contains(err, "the model is saved as fog.hlight instead")) << err;
  EXPECT_EQ(load_snapshot(dir / "fog.hlight").info.step, 3);
  EXPECT_EQ(report()["steps"], 3);
}

}  // namespace
}  // namespace hashlight::testing
