#include "viewer/state/file_chooser.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/fail.h"
#include "core/names.h"

namespace hashlight::viewer {

namespace fs = std::filesystem;

fs::path home_folder() {
  const char* const home = std::getenv("HOME");
  return home != nullptr ? home : "/";
}

std::vector<FolderEntry> list_folder(const fs::path& folder) {
  std::vector<FolderEntry> entries;
  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with('.')) entries.push_back({name, entry->is_directory(ignored)});
  }
  std::ranges::sort(entries, [](const FolderEntry& a, const FolderEntry& b) {
    return a.is_folder != b.is_folder ? a.is_folder
                                      : natural_less(lower_case(a.name), lower_case(b.name));
  });
  return entries;
}

FileChooser::FileChooser(FileRequest request, const fs::path& folder)
    : request_(std::move(request)) {
  enter(folder / request_.suggestion.parent_path());
  name = request_.suggestion.filename();
}

void FileChooser::enter(const fs::path& folder) {
  std::error_code ignored;
  folder_ = (fs::absolute(folder, ignored) / "").lexically_normal().parent_path();
  entries_ = list_folder(folder_);
  std::erase_if(entries_, [this](const FolderEntry& entry) {
    return request_.saving() && !entry.is_folder &&
           std::ranges::count(request_.extensions, fs::path(entry.name).extension().string()) == 0;
  });
  if (!request_.saving()) name.clear();
  problem_.clear();
  name_to_replace_.clear();
}

bool FileChooser::confirm() {
  problem_.clear();
  try {
    const fs::path file = named_path();
    if (request_.saving()) return confirm_saving(file);
    if (!fs::exists(file)) fail("{}: there is no such file or folder", file.string());
    request_.accept(file);
    return true;
  } catch (const std::exception& error) {
    problem_ = error.what();
    return false;
  }
}

bool FileChooser::hear_desktop() {
  if (!desktop_ || !desktop_->has_ended()) return false;
  try {
    const std::optional<fs::path> file = std::exchange(desktop_, nullptr)->take();
    if (!file) return true;
    enter(file->parent_path());
    name = file->filename();
    // The desktop has asked about replacing this very file, but not about any other.
    const bool was_asked = request_.saving() && file->has_extension() && fs::exists(*file);
    if (was_asked) name_to_replace_ = name;
  } catch (const std::exception& error) {
    problem_ = error.what();
    return false;
  }
  return confirm();
}

fs::path FileChooser::named_path() const {
  if (name.empty()) return folder_;
  return (name.starts_with("~/") ? home_folder() / name.substr(2) : folder_ / name)
      .lexically_normal();
}

bool FileChooser::confirm_saving(fs::path file) {
  if (name.empty()) fail("type a name for the file");
  if (fs::is_directory(file)) {
    enter(file);
    name = request_.suggestion.filename();
    return false;
  }
  const std::vector<std::string>& allowed = request_.extensions;
  if (!file.has_extension()) file += allowed.front();
  if (std::ranges::count(allowed, file.extension().string()) == 0) {
    fail("{}: cannot be written here; end the name in {}", name, fmt::join(allowed, " or "));
  }
  const std::vector<fs::path> written =
      request_.written ? request_.written(file) : std::vector{file};
  if (!asks_to_replace() &&
      std::ranges::any_of(written, [](const fs::path& one) { return fs::exists(one); })) {
    name_to_replace_ = name;
    return false;
  }
  request_.accept(file);
  return true;
}

}  // namespace hashlight::viewer
