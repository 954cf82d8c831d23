// The desktop's own file dialog, which is another program: zenity or kdialog.
#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hashlight::viewer {

struct FileRequest;

/// Destroying it closes the dialog.
class DesktopDialog {
 public:
  /// It starts in `folder`, which is absolute, with `name` typed in. Null if there is no program.
  static std::unique_ptr<DesktopDialog> show(const FileRequest& request,
                                             const std::filesystem::path& folder,
                                             const std::string& name);
  DesktopDialog(std::string program, std::vector<std::string> arguments);
  ~DesktopDialog() { closing_ = true; }

  bool has_ended() const;
  /// Nothing if the user has cancelled. Throws if the program has failed.
  std::optional<std::filesystem::path> take() { return answer_.get(); }

 private:
  std::optional<std::filesystem::path> ask(const std::string& program,
                                           const std::vector<std::string>& arguments) const;

  std::atomic<bool> closing_ = false;
  /// Last, so that the thread ends before the rest goes.
  std::future<std::optional<std::filesystem::path>> answer_;
};

}  // namespace hashlight::viewer
