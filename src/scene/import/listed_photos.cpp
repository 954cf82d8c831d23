#include "scene/import/listed_photos.h"

#include <set>
#include <utility>

#include "core/folders.h"
#include "core/names.h"
#include "scene/import/input_path.h"

namespace hashlight {

namespace fs = std::filesystem;

ListedPhotos::ListedPhotos(const fs::path& opened, const fs::path& file,
                           std::vector<std::string> names)
    : folder_(file.parent_path()), names_(std::move(names)) {
  check_frame_count(file, names_.size());
  std::set<fs::path> bare;
  for (std::string& name : names_) {
    name = tidy_path(name);
    bare.insert(fs::path(name).filename());
  }
  distinct_ = bare.size() == names_.size();
  fs::path folder = fs::absolute(file).lexically_normal().parent_path();
  for (int level = 0; level < 4; ++level, folder = folder.parent_path()) {
    if (settle_in(folder)) return;
  }
  if (PhotoFinder(folder_of(opened)).find_below(names_)) folder_ = folder_of(opened);
}

std::optional<fs::path> ListedPhotos::find(PhotoFinder& finder, const fs::path& subfolder,
                                           const fs::path& name) const {
  if (auto photo = finder.find_converted(subfolder / name)) return photo;
  if (!distinct_) return std::nullopt;
  if (auto photo = finder.find_converted(subfolder / name.filename())) return photo;
  return finder.find_converted(subfolder / name.parent_path().filename() / name.filename());
}

bool ListedPhotos::settle_in(const fs::path& folder) {
  std::vector<std::string> subfolders = photo_folders_in(folder);
  subfolders.insert(subfolders.begin(), "");
  subfolders.insert(subfolders.end(), {"photos", "input", "rgb", "frames"});
  PhotoFinder finder(folder);
  for (const std::string& subfolder : subfolders) {
    for (std::size_t i = 0; i < names_.size(); i += names_.size() / 16 + 1) {
      if (!find(finder, subfolder, names_[i])) continue;
      folder_ = folder;
      for (std::string& name : names_) {
        if (const auto photo = find(finder, subfolder, name)) name = finder.name_of(*photo);
      }
      return true;
    }
  }
  return false;
}

}  // namespace hashlight
