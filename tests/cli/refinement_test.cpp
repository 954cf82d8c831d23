#include "cli/command_line.h"

namespace hashlight::testing {
namespace {

TEST_F(CommandLine, SavedCamerasOpenAsTheSameScene) {
  ASSERT_TRUE(trains({"fog", "--holdout", "4", "--save_cameras", "out/cameras.json"}));
  ASSERT_TRUE(succeeds({"fog", "--holdout", "4", "--inspect"}));
  nlohmann::json given = nlohmann::json::parse(out)["frames"];
  for (nlohmann::json& frame : given)
    frame["image"] = "../fog/" + frame["image"].get<std::string>();
  ASSERT_TRUE(succeeds({"out/cameras.json", "--inspect"}));
  const nlohmann::json saved = nlohmann::json::parse(out)["frames"].flatten();
  const nlohmann::json expected = given.flatten();
  for (const auto& [key, value] : expected.items()) {
    if (value.is_number()) {
      EXPECT_NEAR(saved.at(key).get<double>(), value.get<double>(), 1e-9) << key;
    } else {
      EXPECT_EQ(saved.at(key), value) << key;
    }
  }
}

TEST_F(CommandLine, SavedCamerasAreRefinedAndNeverReplaceTheGivenOnes) {
  const Arguments soon{"fog", "--set", "training.refine_from=0", "--save_cameras"};
  ASSERT_TRUE(trains(soon + Arguments{"given.json", "--refine_poses=false"}));
  ASSERT_TRUE(trains(soon + Arguments{"refined.json", "--refine_poses"}));
  EXPECT_NE(read_text(dir / "refined.json"), read_text(dir / "given.json"));
  EXPECT_TRUE(refuses(soon + Arguments{"fog/transforms.json"}, "is part of the scene"));
}

TEST_F(CommandLine, AModelThatIsMeantForInstantNgpIsNotContracted) {
  dir.write("net.json", R"({"parent": "cpu", "encoding": {"contraction": 0.5}})");
  EXPECT_TRUE(trains({"fog", "net.json", "--save_snapshot", "a.ingp"}));
  ASSERT_TRUE(trains({"fog", "net.json", "--save_snapshot", "a.hlight"}));
  EXPECT_TRUE(refuses({"a.hlight", "--save_snapshot", "b.ingp"}, "cannot contract"));
}

TEST_F(CommandLine, TheSurfaceLossStartsWhereItIsToldTo) {
  const auto psnr_with = [&](const Arguments& flags) {
    EXPECT_TRUE(trains(Arguments{"fog", "--holdout", "4", "--report", "report.json"} + flags));
    return report()["psnr"].get<double>();
  };
  const double plain = psnr_with({"--train_mode", "nerf"});
  EXPECT_EQ(psnr_with({"--train_mode", "rfl"}), plain);
  EXPECT_NE(psnr_with({"--train_mode", "rfl", "--rfl_warmup_steps", "1"}), plain);
}

}  // namespace
}  // namespace hashlight::testing
