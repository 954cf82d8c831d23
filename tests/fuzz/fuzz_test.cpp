#include "fuzz/json_mutator.h"
#include "fuzz/target.h"

namespace hashlight::fuzz {
namespace {

class FuzzTarget : public ::testing::TestWithParam<NamedTarget> {
 protected:
  std::unique_ptr<Target> target = GetParam().make();
};

// A seed that is refused would leave the code behind that refusal unfuzzed.
TEST_P(FuzzTarget, AcceptsItsSeeds) {
  const std::vector<std::string> seeds = target->seeds();
  ASSERT_FALSE(seeds.empty());
  for (const std::string& seed : seeds) {
    EXPECT_TRUE(target->run(seed)) << ::testing::PrintToString(seed);
  }
  EXPECT_FALSE(target->run("nonsense"));
}

INSTANTIATE_TEST_SUITE_P(All, FuzzTarget, ::testing::ValuesIn(kTargets),
                         [](const auto& test) { return std::string(test.param.name); });

TEST(Fuzzing, DropsInputsThatCouldNameOtherFiles) {
  const testing::ScratchDir dir;
  const auto may_leave = [&](const std::string& path) {
    return json_may_leave_folder(dir.write("a.json", R"({"a": [{"b": ")" + path + R"("}]})"));
  };
  for (const char* path : {"/a", "a/../../b", R"(\\a)", R"(\u002fa)", R"(.\u002e)"}) {
    EXPECT_TRUE(may_leave(path)) << path;
  }
  EXPECT_FALSE(may_leave("./a/b.png"));
}

TEST(Fuzzing, MutatesOnlyTheJsonOfAnInput) {
  const std::string input = R"({"a":[1,2]})" + kNextPart + "rest";
  const JsonMutator mutator({input});
  int changes = 0;
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    const std::string mutated = mutator.mutate(input, seed).value();
    EXPECT_TRUE(nlohmann::json::accept(parts_of(mutated)[0])) << mutated;
    EXPECT_EQ(parts_of(mutated)[1], "rest");
    changes += mutated != input ? 1 : 0;
  }
  EXPECT_GT(changes, 50);
  EXPECT_FALSE(mutator.mutate("ply", 0));
}

}  // namespace
}  // namespace hashlight::fuzz
