// Runs programs for tests, with their output in files.
#pragma once

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "core/file.h"
#include "support/files.h"

namespace hashlight::testing {

using Arguments = std::vector<std::string>;

inline std::string read_text(const std::filesystem::path& file) {
  const std::vector<std::uint8_t> bytes = read_file(file);
  return {bytes.begin(), bytes.end()};
}

/// A running program, which is ended with the object. It sees no display but `display`.
class Process {
 public:
  static constexpr int kNotFound = 127;

  Process(Arguments command, const std::filesystem::path& folder, const std::string& display = "")
      : out_(logs_.write("out", "")), err_(logs_.write("err", "")) {
    command.insert(command.begin(), {"env", "-u", "WAYLAND_DISPLAY", "DISPLAY=" + display});
    std::vector<char*> argv;
    for (std::string& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);
    id_ = fork();
    if (id_ < 0) throw std::runtime_error("cannot start a process");
    if (id_ > 0) return;
    dup2(open(out_.c_str(), O_WRONLY), STDOUT_FILENO);
    dup2(open(err_.c_str(), O_WRONLY), STDERR_FILENO);
    if (chdir(folder.c_str()) == 0) execvp(argv[0], argv.data());
    _exit(kNotFound);
  }
  ~Process() {
    if (running()) kill(id_, SIGTERM);
    wait();
  }

  void send(int signal) const { kill(id_, signal); }
  bool running() { return !reap(WNOHANG); }
  /// The exit code, or minus the signal that ended it.
  int wait() { return reap(0).value_or(-1); }
  std::string out() const { return read_text(out_); }
  std::string err() const { return read_text(err_); }

 private:
  std::optional<int> reap(int flags) {
    if (int status = 0; !exit_code_ && waitpid(id_, &status, flags) == id_) {
      exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    }
    return exit_code_;
  }

  ScratchDir logs_;
  std::filesystem::path out_, err_;
  pid_t id_ = 0;
  std::optional<int> exit_code_;
};

inline bool contains(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

}  // namespace hashlight::testing
