#include <algorithm>
#include <cstdio>
#include <exception>

#include "cli/console.h"
#include "cli/run.h"
#include "core/fail.h"

namespace {

constexpr int kFailure = 1;
constexpr int kWrongCommandLine = 2;

int complain(std::string message, int exit_code) {
  std::ranges::replace(message, '\n', ' ');
  static_cast<void>(std::fprintf(stderr, "hashlight: %s\n", message.c_str()));
  hashlight::obey_interrupt();
  return exit_code;
}

}  // namespace

int main(int argc, char** argv) {
  const hashlight::Stopwatch since_start;
  hashlight::survive_failed_writes();
  // Keeps results in order with the notes on stderr when both go to one log.
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ));
  try {
    const auto options = hashlight::parse_command_line({argv + 1, argv + argc});
    if (options) hashlight::run(*options, since_start);
  } catch (const hashlight::UsageError& error) {
    return complain(error.what(), kWrongCommandLine);
  } catch (const std::exception& error) {
    return complain(hashlight::explain(error), kFailure);
  }
  if (std::ferror(stdout) != 0) return complain("stdout: cannot write the results", kFailure);
  hashlight::obey_interrupt();
  return 0;
}
