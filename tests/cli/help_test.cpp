#include <regex>
#include <sstream>

#include "cli/command_line.h"

namespace hashlight::testing {
namespace {

class Help : public CommandLine {
 protected:
  void SetUp() override {
    ASSERT_TRUE(succeeds({"--help"}));
    help = out;
  }

  /// What the help says in a flag's "(default X)".
  std::string default_of(const std::string& flag) const {
    std::smatch found;
    const std::string entry = help.substr(help.find("\n  " + flag + ' '), 300);
    std::regex_search(entry, found, std::regex(R"(\(default\s+([^)]+)\))"));
    return found[1];
  }

  std::string help;
};

TEST_F(Help, OpensWithExamplesAndFitsATerminal) {
  EXPECT_LT(help.find("Examples:"), 80);
  std::istringstream lines(help);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 80) << line;
}

TEST_F(Help, EachFlagIsInTheManual) {
  std::string manual;
  for (const auto& page : std::filesystem::directory_iterator(HASHLIGHT_SOURCE_DIR "/docs")) {
    if (page.path().extension() == ".md") manual += read_text(page.path());
  }
  const std::regex flag("--[a-z_-]+");
  int flags = 0;
  for (std::sregex_iterator at(help.begin(), help.end(), flag), end; at != end; ++at, ++flags) {
    EXPECT_TRUE(manual.find(at->str()) != std::string::npos) << at->str();
  }
  EXPECT_GT(flags, 100);
}

TEST_F(Help, TypingTheDefaultsChangesNothing) {
  const Arguments plain{"fog", "--holdout", "5", "--report", "report.json"};
  ASSERT_TRUE(trains(plain));
  const nlohmann::json unsaid = report();
  Arguments spelled_out = plain;
  for (const char* flag : {"--seed", "--downscale", "--sharpen", "--masks", "--train_mode",
                           "--background", "--render_step_scale"}) {
    spelled_out.insert(spelled_out.end(), {flag, default_of(flag)});
  }
  ASSERT_TRUE(trains(spelled_out));
  for (const char* key : {"views", "config", "seed"})
    EXPECT_EQ(report().at(key), unsaid.at(key)) << key;
}

}  // namespace
}  // namespace hashlight::testing
