#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "core/subprocess.h"

namespace hashlight::testing {

/// Sets the PATH until it is destroyed.
class ScopedPath {
 public:
  explicit ScopedPath(const std::string& path) { setenv("PATH", path.c_str(), 1); }
  ScopedPath(const ScopedPath&) = delete;
  ScopedPath& operator=(const ScopedPath&) = delete;
  ~ScopedPath() { setenv("PATH", before_.c_str(), 1); }

 private:
  std::string before_ = std::getenv("PATH");
};

inline bool is_installed(const std::string& program) {
  try {
    return !find_program(program).empty();
  } catch (const Error&) {
    return false;
  }
}

#define SKIP_WITHOUT_PROGRAM(name) \
  if (!::hashlight::testing::is_installed(name)) GTEST_SKIP() << "needs " << (name)

/// What a program prints, a line at a time.
inline std::vector<std::string> output_of(Command command) {
  std::vector<std::string> lines;
  command.on_line = [&](std::string_view line) { lines.emplace_back(line); };
  Subprocess(command).finish();
  return lines;
}

/// For listeners to throw.
struct Cancellation {};

}  // namespace hashlight::testing
