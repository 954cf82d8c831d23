#include "reconstruct/colmap.h"

#include <fstream>
#include <sstream>

#include "core/subprocess.h"
#include "hashlight/gpu.h"

namespace hashlight {

Colmap::Colmap(std::filesystem::path folder, std::function<void()> on_wait)
    : folder_(std::move(folder)), on_wait_(std::move(on_wait)) {}

std::string Colmap::version(std::function<void()> on_wait) {
  std::string version;
  const Colmap colmap({}, std::move(on_wait));
  colmap.execute({"feature_extractor", "--help"}, [&](std::string_view line) {
    // Newer versions put the time before it.
    const std::size_t at = line.find("COLMAP ");
    if (version.empty() && at != std::string_view::npos) version = line.substr(at);
  });
  return version;
}

void Colmap::run_on_gpu_or_cpu(const std::string& command, const Options& options, const Gpu& gpu,
                               const OnLine& on_line) {
  const auto run_with = [&](const char* use_gpu) {
    Options all = options;
    all.emplace_back(gpu.option, use_gpu);
    if (const auto index = chosen_gpu()) all.emplace_back(gpu.index_option, std::to_string(*index));
    run(command, all, on_line);
  };
  const auto works_on_gpu = [&] {
    try {
      run_with("1");
      return gpu.has_worked();
    } catch (const ProgramFailure&) {
      return false;
    }
  };
  // Without CUDA, COLMAP would reach for the GPU through OpenGL, which needs a display.
  use_gpu_ = use_gpu_ && help(command).find("with CUDA") != std::string::npos && works_on_gpu();
  if (!use_gpu_) run_with("0");
}

const std::string& Colmap::help(const std::string& command) {
  if (!help_.contains(command)) {
    std::string text;
    execute({command, "--help"}, [&](std::string_view line) { text.append(line) += ' '; });
    help_[command] = text;
  }
  return help_[command];
}

void Colmap::run(const std::string& command, const Options& options, const OnLine& on_line) {
  std::vector<std::string> arguments{command};
  for (const auto& [spellings, value] : options) {
    std::istringstream names(spellings);
    for (std::string name; std::getline(names, name, '|');) {
      if (help(command).find("--" + name + ' ') == std::string::npos) continue;
      arguments.insert(arguments.end(), {"--" + name, value});
      break;
    }
  }
  std::ofstream record(log(), std::ios::app);
  record << "colmap";
  for (const std::string& argument : arguments) record << ' ' << argument;
  record << '\n';
  try {
    execute(arguments, [&](std::string_view line) {
      record << line << '\n';
      if (on_line) on_line(line);
    });
  } catch (const ProgramFailure& failure) {
    throw ProgramFailure(std::string(failure.what()) + "; see " + log().string());
  }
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
