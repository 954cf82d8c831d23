#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "viewer/state/desktop_dialog.h"

namespace hashlight::viewer {

/// What the user is to choose a file for.
struct FileRequest {
  std::string title;
  std::string hint;
  /// For saving: those allowed, with their dots. A name without one gets the first. Without any,
  /// an existing file or folder is chosen.
  std::vector<std::string> extensions;
  std::filesystem::path suggestion;  ///< A name, or a whole path.
  /// It may throw, and the user then chooses again.
  std::function<void(const std::filesystem::path&)> accept;
  /// The files that saving under a name writes; by default only that one.
  std::function<std::vector<std::filesystem::path>(const std::filesystem::path&)> written;
  /// A desktop's dialog takes either files or folders. The built-in one opens both.
  bool wants_folder = false;

  bool saving() const { return !extensions.empty(); }
};

struct FolderEntry {
  std::string name;
  bool is_folder = false;
};

/// Folders first, each in natural order, without hidden ones. What cannot be read is empty.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder);

/// The state of an open or save dialog.
class FileChooser {
 public:
  FileChooser(FileRequest request, const std::filesystem::path& folder);

  const FileRequest& request() const { return request_; }
  const std::filesystem::path& folder() const { return folder_; }
  const std::vector<FolderEntry>& entries() const { return entries_; }
  void enter(const std::filesystem::path& folder);

  /// Tries `name`, and returns whether that ended the dialog. Otherwise `problem` tells why not, or
  /// the same name must be confirmed a second time, or it was a folder to save in.
  bool confirm();
  const std::string& problem() const { return problem_; }
  bool asks_to_replace() const { return !name.empty() && name == name_to_replace_; }

  /// Leaves the choice to the desktop's own dialog, if there is one.
  void ask_desktop() { desktop_ = DesktopDialog::show(request_, folder_, name); }
  void stop_asking_desktop() { desktop_.reset(); }
  bool waits_for_desktop() const { return desktop_ != nullptr; }
  /// Takes that dialog's answer if it has come, and returns whether this ended the choice. An
  /// answer that `confirm` does not take stays here to be put right.
  bool hear_desktop();

  std::string name;  ///< As typed: relative to the folder, absolute, or starting with `~/`.

 private:
  std::filesystem::path named_path() const;
  bool confirm_saving(std::filesystem::path file);

  FileRequest request_;
  std::filesystem::path folder_;
  std::vector<FolderEntry> entries_;
  std::string problem_;
  std::string name_to_replace_;
  std::unique_ptr<DesktopDialog> desktop_;
};

std::filesystem::path home_folder();

}  // namespace hashlight::viewer
