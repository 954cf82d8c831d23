#include "core/folders.h"

#include <algorithm>
#include <set>

#include "core/names.h"

namespace hashlight {

namespace fs = std::filesystem;

namespace {

std::string stem_of(const std::string& name) { return lower_case(fs::path(name).stem().string()); }

/// Removes the masks of other photos in the list, and the raw files of developed ones.
void drop_companions(std::vector<std::string>& photos) {
  std::set<std::string> names, stems, developed;
  for (const std::string& name : photos) {
    names.insert(lower_case(name));
    stems.insert(stem_of(name));
    if (!names_a_raw_photo(name)) developed.insert(stem_of(name));
  }
  std::erase_if(photos, [&](const std::string& name) {
    std::string stem = stem_of(name);
    if (names_a_raw_photo(name)) return developed.contains(stem);
    if (!stem.ends_with("_mask") && !stem.ends_with(".mask")) return names.contains(stem);
    stem.resize(stem.size() - std::string_view("_mask").size());
    return names.contains(stem) || stems.contains(stem);
  });
}

}  // namespace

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

bool is_hidden(const std::string& name) { return name.starts_with('.') || name == "__MACOSX"; }

std::vector<std::string> photos_in(const fs::path& folder) {
  std::vector<std::string> names = names_in(folder);
  std::erase_if(names, [](const std::string& name) {
    const bool companion =
        name.starts_with("dynamic_mask_") || name.find(".alpha.") != std::string::npos;
    return is_hidden(name) || companion || !names_a_photo(name);
  });
  drop_companions(names);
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
