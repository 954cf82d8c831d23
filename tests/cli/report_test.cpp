// A run can be repeated from its report alone.
#include "cli/command_line.h"

namespace hashlight::testing {
namespace {

class RepeatedRun : public CommandLine {
 protected:
  void SetUp() override {
    dir.write("my net.json", R"({"parent": "cpu", "encoding": {"n_levels": 4}})");
    ASSERT_TRUE(
        trains({"fog", "my net.json", "--holdout", "4", "--seed", "99", "--nerf-compatibility",
                "--save_snapshot", "/dev/null", "--report", "report.json"}));
    first = report();
    std::filesystem::remove(dir / "report.json");
  }

  /// Runs it with the report's config, seed and steps, in place of its command.
  nlohmann::json rerun_with_seed(std::uint64_t seed) {
    std::filesystem::remove(dir / "my net.json");
    dir.write("resolved.json", first.at("config").dump());
    const nlohmann::json& split = first.at("split");
    nlohmann::json cameras = nlohmann::json::parse(read_text(dir / "fog/transforms.json"));
    cameras["train_filenames"] = split.at("train");
    cameras["test_filenames"] = split.at("held_out");
    dir.write("fog/transforms.json", cameras.dump());
    EXPECT_TRUE(succeeds({first.at("scene").get<std::string>(), "resolved.json", "--downscale",
                          first.at("downscale").dump(), "--seed", std::to_string(seed), "--n_steps",
                          first.at("steps").dump(), "--save_snapshot", "/dev/null", "--report",
                          "report.json"}));
    return report();
  }

  nlohmann::json first;
};

TEST_F(RepeatedRun, TheCommandGivesTheSameScores) {
  const auto command = first.at("command").get<Arguments>();
  EXPECT_EQ(command.at(0), "hashlight");
  EXPECT_TRUE(std::filesystem::equivalent(first.at("directory").get<std::string>(), dir.path()));
  ASSERT_EQ(run({command.begin() + 1, command.end()}), 0) << err;
  for (const char* key : {"views", "command", "config", "seed", "split"}) {
    EXPECT_EQ(report().at(key), first.at(key)) << key;
  }
  ASSERT_TRUE(succeeds({"--version"}));
  EXPECT_EQ(out, "hashlight " + first.at("version").get<std::string>() + '\n');
}

TEST_F(RepeatedRun, TheConfigSeedAndSplitGiveTheSameScores) {
  EXPECT_EQ(first.at("split").at("held_out").get<Arguments>(),
            (Arguments{"photos/0.png", "photos/4.png", "photos/8.png"}));
  const nlohmann::json again = rerun_with_seed(first.at("seed"));
  for (const char* key : {"views", "config", "split"})
    EXPECT_EQ(again.at(key), first.at(key)) << key;
  EXPECT_NE(rerun_with_seed(100).at("views"), first.at("views"));
}

TEST_F(CommandLine, TheReportOfASnapshotAloneHasItsConfigAndNoScene) {
  ASSERT_TRUE(trains({"fog"}));
  ASSERT_TRUE(succeeds({"fog.hlight", "--report", "report.json"}));
  EXPECT_EQ(report().at("config").at("training").at("batch_size"), 1024);
  EXPECT_TRUE(report().at("scene").is_null());
  EXPECT_TRUE(report().at("split").at("train").empty());
}

}  // namespace
}  // namespace hashlight::testing
