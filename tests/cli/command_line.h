// Runs the real executable, on the CPU and with tiny budgets.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/fog_scene.h"
#include "cli/process.h"

namespace hashlight::testing {

inline Arguments operator+(Arguments a, const Arguments& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

class CommandLine : public ::testing::Test {
 protected:
  CommandLine() { write_fog_scene(dir); }

  int run(const Arguments& arguments) {
    Process process(Arguments{HASHLIGHT_EXECUTABLE} + arguments, dir.path());
    const int exit_code = process.wait();
    out = process.out();
    err = process.err();
    return exit_code;
  }

  ::testing::AssertionResult succeeds(const Arguments& arguments) {
    if (run(Arguments{"--backend", "cpu"} + arguments) == 0) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << err;
  }

  ::testing::AssertionResult trains(const Arguments& arguments) {
    return succeeds(Arguments{"--n_steps", "3", "--set", "training.batch_size=1024", "--set",
                              "marching.occupancy_resolution=32"} +
                    arguments);
  }

  ::testing::AssertionResult refuses(const Arguments& arguments, std::string_view message,
                                     int exit_code = 1) {
    const int got = run(arguments);
    if (got == exit_code && out.empty() && std::ranges::count(err, '\n') == 1 &&
        contains(err, message)) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "exit " << got << ": " << out << err;
  }

  nlohmann::json report() const { return nlohmann::json::parse(read_text(dir / "report.json")); }

  ScratchDir dir;
  std::string out, err;
};

}  // namespace hashlight::testing
