#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace hashlight {

/// The installed COLMAP program, of whichever version.
class Colmap {
 public:
  /// A name and a value. Where versions spell the name differently, `|` separates the spellings. An
  /// option that this version lacks is left out.
  using Options = std::vector<std::pair<std::string, std::string>>;
  using OnLine = std::function<void(std::string_view)>;

  /// How to put a command on the GPU.
  struct Gpu {
    std::string option, index_option;
    /// Whether the work is done. COLMAP may report success when it could not use the GPU.
    std::function<bool()> has_worked;
  };

  /// Commands run in `folder`, append their output to `log()`, and call `on_wait` often.
  Colmap(std::filesystem::path folder, std::function<void()> on_wait);

  /// The line in which the program states its version and how it was built.
  static std::string version(std::function<void()> on_wait);

  std::filesystem::path log() const { return folder_ / "colmap.log"; }

  /// Throws `ProgramFailure`.
  void run(const std::string& command, const Options& options, const OnLine& on_line = {});
  /// Should the GPU fail, the command and all later ones run on the CPU.
  void run_on_gpu_or_cpu(const std::string& command, const Options& options, const Gpu& gpu,
                         const OnLine& on_line = {});

 private:
  const std::string& help(const std::string& command);
  void execute(std::vector<std::string> arguments, const OnLine& on_line) const;

  std::filesystem::path folder_;
  std::function<void()> on_wait_;
  std::map<std::string, std::string> help_;
  bool use_gpu_ = true;
};

}  // namespace hashlight
