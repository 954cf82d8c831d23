// Running other programs.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hashlight/error.h"

namespace hashlight {

/// A program ran, and did not succeed.
class ProgramFailure : public Error {
 public:
  explicit ProgramFailure(const std::string& message, int code = 0)
      : Error(message), exit_code(code) {}

  int exit_code;  ///< 0 if a signal ended it.
};

/// The program of this name on the PATH. Throws, with the command that installs it, if there is
/// none.
std::filesystem::path find_program(const std::string& name);

/// `file` as ffmpeg must be given it, lest it take the name for an option or a protocol.
std::string ffmpeg_file(const std::filesystem::path& file);

struct Command {
  std::string program;
  std::vector<std::string> arguments;    ///< They reach the program as they are; there is no shell.
  std::filesystem::path folder;          ///< To run in, unless empty.
  std::vector<std::string> environment;  ///< `NAME=value`, on top of ours.
  bool binary_output = false;            ///< Keeps stdout for `read`, rather than for `on_line`.

  // Either may throw, to cancel.
  std::function<void(std::string_view)> on_line;  ///< Hears stdout and stderr.
  std::function<void()> on_wait;  ///< Called several times a second, even if the program is silent.
};

/// A running program. It is killed when the object is destroyed, or the thread that made it dies.
class Subprocess {
 public:
  explicit Subprocess(Command command);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  /// Feeds stdin. Throws if the program has stopped reading.
  void write(std::span<const std::uint8_t> bytes);
  /// Fills `bytes` from stdout. Returns false if that ends first.
  bool read(std::span<std::uint8_t> bytes);
  /// Ends stdin and waits for the program. Throws `ProgramFailure`, with the lines that say why.
  void finish();

 private:
  /// Owns a file descriptor; −1 is none.
  struct Descriptor {
    int number = -1;

    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }
    void close();
  };

  static void connect(Descriptor& ours, Descriptor& theirs);
  /// Takes in text for a moment, or until `other` is ready for `events`. Returns whether it is.
  bool listen(int other, short events);
  void take_text();
  void end_line();

  Command command_;
  Descriptor input_, output_, text_;
  pid_t id_ = 0;  ///< 0 once the program has ended.
  std::string line_;
  std::deque<std::string> last_lines_;
};

}  // namespace hashlight
