#include "core/folders.h"

#include <algorithm>

#include "core/names.h"

namespace hashlight {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

fs::path folder_of(const fs::path& path) { return is_folder(path) ? path : path.parent_path(); }

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator item(folder / ".", error), end; !error && item != end;
       item.increment(error)) {
    names.push_back(item->path().filename().string());
  }
  return names;
}

std::vector<std::string> photos_in(const fs::path& folder) {
  std::vector<std::string> names = names_in(folder);
  std::erase_if(names, [](const std::string& name) {
    const bool companion =
        name.starts_with("dynamic_mask_") || name.find(".alpha.") != std::string::npos;
    return name.starts_with('.') || companion || !names_a_photo(name);
  });
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> photo_folders_in(const fs::path& folder) {
  std::vector<std::string> names = names_in(folder);
  std::erase_if(names, [&](const std::string& name) {
    const bool copy = name.starts_with("images_") && name.find_first_of("123456789") == 7;
    return !copy || !is_folder(folder / name);
  });
  std::ranges::sort(names, natural_less);
  names.insert(names.begin(), "images");
  return names;
}

}  // namespace hashlight
