#include "reconstruct/colmap.h"

#include <fstream>
#include <sstream>

#include "core/subprocess.h"

namespace hashlight {

Colmap::Colmap(std::filesystem::path folder, std::function<void()> on_wait)
    : folder_(std::move(folder)), on_wait_(std::move(on_wait)) {}

void Colmap::run(const std::string& command, const Options& options, const std::string& gpu_switch,
                 const OnLine& on_line) {
  const auto run_on = [&](const char* use_gpu) {
    Options all = options;
    all.emplace_back(gpu_switch, use_gpu);
    run_once(command, all, on_line);
  };
  // Without CUDA, COLMAP would reach for the GPU through OpenGL, which needs a display.
  if (!gpu_switch.empty() && !gpu_failed_ && help(command).find("with CUDA") != std::string::npos) {
    try {
      return run_on("1");
    } catch (const ProgramFailure&) {
      gpu_failed_ = true;
    }
  }
  run_on("0");
}

const std::string& Colmap::help(const std::string& command) {
  if (!help_.contains(command)) {
    std::string text;
    execute({command, "--help"}, [&](std::string_view line) { text.append(line) += ' '; });
    help_[command] = text;
  }
  return help_[command];
}

void Colmap::run_once(const std::string& command, const Options& options, const OnLine& on_line) {
  std::vector<std::string> arguments{command};
  for (const auto& [spellings, value] : options) {
    std::istringstream names(spellings);
    for (std::string name; std::getline(names, name, '|');) {
      if (help(command).find("--" + name + ' ') == std::string::npos) continue;
      arguments.insert(arguments.end(), {"--" + name, value});
      break;
    }
  }
  std::ofstream log(folder_ / "colmap.log", std::ios::app);
  log << "colmap";
  for (const std::string& argument : arguments) log << ' ' << argument;
  log << '\n';
  execute(arguments, [&](std::string_view line) {
    log << line << '\n';
    if (on_line) on_line(line);
  });
}

void Colmap::execute(std::vector<std::string> arguments, const OnLine& on_line) const {
  Subprocess({.program = "colmap",
              .arguments = std::move(arguments),
              .folder = folder_,
              .environment = {"QT_QPA_PLATFORM=offscreen", "GLOG_logtostderr=1"},
              .on_line = on_line,
              .on_wait = on_wait_})
      .finish();
}

}  // namespace hashlight
