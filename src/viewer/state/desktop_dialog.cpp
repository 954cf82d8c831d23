#include "viewer/state/desktop_dialog.h"

#include <fmt/ranges.h>

#include <cstdlib>

#include "core/fail.h"
#include "core/subprocess.h"
#include "viewer/state/file_chooser.h"

namespace hashlight::viewer {
namespace {

/// Empty if neither is installed.
std::string dialog_program() {
  const char* const desktop = std::getenv("XDG_CURRENT_DESKTOP");
  const bool is_kde = desktop != nullptr && std::string(desktop).find("KDE") != std::string::npos;
  for (const char* name : {is_kde ? "kdialog" : "zenity", is_kde ? "zenity" : "kdialog"}) {
    try {
      find_program(name);
      return name;
    } catch (const Error&) {
      continue;
    }
  }
  return {};
}

std::string name_patterns(const FileRequest& request) {
  return fmt::format("*{}", fmt::join(request.extensions, " *"));
}

std::vector<std::string> zenity_arguments(const FileRequest& request, const std::string& start) {
  std::vector<std::string> words{"--file-selection", "--title=" + request.title,
                                 "--filename=" + start};
  if (request.wants_folder) words.emplace_back("--directory");
  if (request.saving()) {
    words.insert(words.end(),
                 {"--save", "--confirm-overwrite", "--file-filter=" + name_patterns(request)});
  }
  return words;
}

std::vector<std::string> kdialog_arguments(const FileRequest& request, const std::string& start) {
  if (request.saving()) {
    return {"--title", request.title, "--getsavefilename", start, name_patterns(request)};
  }
  return {"--title", request.title,
          request.wants_folder ? "--getexistingdirectory" : "--getopenfilename", start};
}

}  // namespace

std::unique_ptr<DesktopDialog> DesktopDialog::show(const FileRequest& request,
                                                   const std::filesystem::path& folder,
                                                   const std::string& name) {
  const std::string program = dialog_program();
  if (program.empty()) return nullptr;
  const auto arguments = program == "zenity" ? zenity_arguments : kdialog_arguments;
  return std::make_unique<DesktopDialog>(program, arguments(request, folder / name));
}

DesktopDialog::DesktopDialog(std::string program, std::vector<std::string> arguments)
    : answer_(std::async(std::launch::async, &DesktopDialog::ask, this, std::move(program),
                         std::move(arguments))) {}

bool DesktopDialog::has_ended() const {
  return answer_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::optional<std::filesystem::path> DesktopDialog::ask(
    const std::string& program, const std::vector<std::string>& arguments) const {
  constexpr int kCancelledByUser = 1;
  constexpr std::size_t kLongestPath = 4096;
  const auto stop_if_closing = [this] {
    if (closing_) fail("the dialog was closed");
  };
  Subprocess dialog({.program = program,
                     .arguments = arguments,
                     .binary_output = true,
                     .on_wait = stop_if_closing});
  std::string path;
  for (std::uint8_t byte = 0; path.size() <= kLongestPath && dialog.read({&byte, 1});) {
    path += static_cast<char>(byte);
  }
  try {
    dialog.finish();
  } catch (const ProgramFailure& failure) {
    if (failure.exit_code == kCancelledByUser) return std::nullopt;
    throw;
  }
  if (path.ends_with('\n')) path.pop_back();
  if (!path.starts_with('/')) fail("{} named no file; choose it here", program);
  return path;
}

}  // namespace hashlight::viewer
