#include "core/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <system_error>
#include <utility>

#include "core/fail.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

constexpr int kPollMilliseconds = 100;
constexpr std::size_t kMaxLineLength = 4096;
constexpr int kCannotRun = 127;
constexpr std::size_t kLinesKept = 10, kLinesQuoted = 3;

[[noreturn]] void fail_to_start() {
  fail("cannot start another program ({}); close some programs or files",
       std::generic_category().message(errno));
}

std::vector<std::string> environment_with(std::vector<std::string> variables) {
  const auto name_of = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::ranges::count(variables, name_of(*entry), name_of) == 0)
      variables.emplace_back(*entry);
  }
  return variables;
}

/// The list that `execve` takes.
std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

bool should_retry() { return errno == EINTR || errno == EAGAIN; }

/// Whether the line is part of a stack trace, as the logging library glog prints one in a crash.
bool is_stack_trace(std::string_view line) {
  return line.starts_with("    @") || line.starts_with("PC: @") || line.starts_with("*** ");
}

bool is_complaint(std::string line) {
  std::ranges::transform(line, line.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  constexpr std::array kWords{"error",   "fail",    "cannot",       "could not",
                              "invalid", "unknown", "unrecognized", "what():"};
  return std::ranges::any_of(
      kWords, [&](const char* word) { return line.find(word) != std::string::npos; });
}

/// The first complaints among a program's last lines, since those that follow tend to be mere
/// consequences. Without a complaint, it is the very last line.
std::string cause_in(const std::deque<std::string>& lines) {
  std::string cause;
  std::size_t quoted = 0;
  for (const std::string& line : lines) {
    if (quoted < kLinesQuoted && is_complaint(line)) cause += (quoted++ > 0 ? " / " : "") + line;
  }
  return cause.empty() && !lines.empty() ? lines.back() : cause;
}

}  // namespace

fs::path find_program(const std::string& name) {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/usr/local/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path file = fs::path(folder) / name;
    std::error_code missing;
    if (fs::is_regular_file(file, missing) && access(file.c_str(), X_OK) == 0) {
      return fs::absolute(file);
    }
  }
  fail("{} is not installed; run: sudo apt install {}", name, name == "ffprobe" ? "ffmpeg" : name);
}

std::string ffmpeg_file(const fs::path& file) { return "file:" + fs::absolute(file).string(); }

void Subprocess::Descriptor::close() {
  if (number >= 0) ::close(std::exchange(number, -1));
}

/// With sockets rather than pipes, since writing to a closed pipe would raise SIGPIPE.
void Subprocess::connect(Descriptor& ours, Descriptor& theirs) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start();
  ours.number = ends[0];
  theirs.number = ends[1];
}

Subprocess::Subprocess(Command command) : command_(std::move(command)) {
  std::vector<std::string> words = command_.arguments;
  words.insert(words.begin(), find_program(command_.program).string());
  std::vector<std::string> variables = environment_with(command_.environment);
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> envp = pointers_to(variables);
  Descriptor their_input, their_output, their_text;
  connect(input_, their_input);
  connect(text_, their_text);
  if (command_.binary_output) connect(output_, their_output);

  const pid_t parent = getpid();
  id_ = fork();
  if (id_ < 0) fail_to_start();
  // In a group of its own, the program's children can be killed with it. Either side may be first.
  setpgid(id_, id_);
  if (id_ > 0) return;

  // Other threads may have held locks at the fork, so only system calls are safe here.
  const bool ready =
      prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
      dup2(their_input.number, STDIN_FILENO) >= 0 && dup2(their_text.number, STDERR_FILENO) >= 0 &&
      dup2((command_.binary_output ? their_output : their_text).number, STDOUT_FILENO) >= 0 &&
      (command_.folder.empty() || chdir(command_.folder.c_str()) == 0);
  if (ready) execve(argv[0], argv.data(), envp.data());
  _exit(kCannotRun);
}

Subprocess::~Subprocess() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Subprocess::write(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    if (!listen(input_.number, POLLOUT)) continue;
    const ssize_t sent =
        send(input_.number, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) {
      bytes = bytes.subspan(sent);
    } else if (!should_retry()) {
      finish();
      fail("{} ended before it had read its input", command_.program);
    }
  }
}

bool Subprocess::read(std::span<std::uint8_t> bytes) {
  while (!bytes.empty()) {
    if (!listen(output_.number, POLLIN)) continue;
    const ssize_t count = ::read(output_.number, bytes.data(), bytes.size());
    if (count > 0) {
      bytes = bytes.subspan(count);
    } else if (count == 0 || !should_retry()) {
      return false;
    }
  }
  return true;
}

void Subprocess::finish() {
  input_.close();
  output_.close();
  while (text_.number >= 0) listen(-1, 0);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  if (status == 0) return;
  const bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  const std::string ending = WIFSIGNALED(status) ? fmt::format("signal {}", WTERMSIG(status))
                                                 : fmt::format("exit code {}", WEXITSTATUS(status));
  const std::string cause = killed ? "it may have run out of memory" : cause_in(last_lines_);
  throw ProgramFailure(fmt::format("{} failed with {}{}{}", command_.program, ending,
                                   cause.empty() ? "" : ": ", cause),
                       WIFEXITED(status) ? WEXITSTATUS(status) : 0);
}

bool Subprocess::listen(int other, short events) {
  if (command_.on_wait) command_.on_wait();
  std::array<pollfd, 2> watched{{{text_.number, POLLIN, 0}, {other, events, 0}}};
  if (poll(watched.data(), watched.size(), kPollMilliseconds) <= 0) return false;
  if (watched[0].revents != 0) take_text();
  return watched[1].revents != 0;
}

void Subprocess::take_text() {
  std::array<char, kMaxLineLength> buffer{};
  const ssize_t count = ::read(text_.number, buffer.data(), buffer.size());
  if (count < 0 && should_retry()) return;
  if (count <= 0) {
    text_.close();
    return end_line();
  }
  for (const char letter : std::span(buffer).first(count)) {
    if (letter == '\n' || letter == '\r') {
      end_line();
    } else if (line_.size() < kMaxLineLength) {
      line_ += letter;
    }
  }
}

void Subprocess::end_line() {
  if (line_.empty()) return;
  const std::string line = std::exchange(line_, {});
  if (!is_stack_trace(line)) last_lines_.push_back(line);
  if (last_lines_.size() > kLinesKept) last_lines_.pop_front();
  if (command_.on_line) command_.on_line(line);
}

}  // namespace hashlight
