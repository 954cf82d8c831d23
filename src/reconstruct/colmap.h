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

  /// Commands run in `folder`, append their output to colmap.log there, and call `on_wait` often.
  Colmap(std::filesystem::path folder, std::function<void()> on_wait);

  /// `gpu_switch` names the option that puts the command on the GPU, if it has one. Should the GPU
  /// fail, the command and all later ones run on the CPU. Throws `ProgramFailure`.
  void run(const std::string& command, const Options& options, const std::string& gpu_switch = "",
           const OnLine& on_line = {});

 private:
  const std::string& help(const std::string& command);
  void run_once(const std::string& command, const Options& options, const OnLine& on_line);
  void execute(std::vector<std::string> arguments, const OnLine& on_line) const;

  std::filesystem::path folder_;
  std::function<void()> on_wait_;
  std::map<std::string, std::string> help_;
  bool gpu_failed_ = false;
};

}  // namespace hashlight
