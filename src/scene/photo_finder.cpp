#include "scene/photo_finder.h"

#include <algorithm>

#include "core/folders.h"
#include "core/names.h"

namespace hashlight {

namespace fs = std::filesystem;

PhotoFinder::PhotoFinder(const fs::path& folder)
    : folder_(fs::absolute(folder / ".").lexically_normal()),
      photo_folders_(photo_folders_in(folder_)) {}

std::optional<fs::path> PhotoFinder::find(const fs::path& path) {
  if (is_file(folder_ / path)) return path;

  fs::path parent = path.root_path();
  for (const fs::path& part : path.parent_path().relative_path()) {
    parent = is_folder(folder_ / parent / part)
                 ? parent / part
                 : entry(parent, part.string()).value_or(parent / part);
  }
  const auto with_extension = [&](std::string_view extension) {
    const auto file = entry(parent, path.filename().string().append(extension));
    return file && is_file(folder_ / *file) ? file : std::nullopt;
  };
  if (auto file = with_extension("")) return file;
  for (const std::string_view extension : kPhotoExtensions) {
    if (auto file = with_extension(extension)) return file;
  }
  return std::nullopt;
}

std::optional<fs::path> PhotoFinder::find_converted(const fs::path& path) {
  if (auto file = find(path)) return file;
  if (!names_a_photo(path.string())) return std::nullopt;
  return find(path.parent_path() / path.stem());
}

std::vector<fs::path> PhotoFinder::other_places(const fs::path& path, bool resizable) const {
  std::vector<fs::path> places;
  const auto add = [&](const fs::path& place) {
    if (place != path && std::ranges::count(places, place) == 0) places.push_back(place);
  };
  // The last two folders may still mean something, as in "images/left/1.jpg".
  const fs::path name = path.filename();
  const fs::path parent = path.parent_path().filename();
  const fs::path grandparent = path.parent_path().parent_path().filename();
  for (const fs::path& tail : {grandparent / parent / name, parent / name, name}) {
    if (!tail.empty() && *tail.begin() != "..") add(tail);
  }
  for (const std::string& folder : photo_folders_) {
    add(folder / name);
    if (!resizable) break;
  }
  return places;
}

std::string PhotoFinder::name_of(const fs::path& file) const {
  return (folder_ / file).lexically_normal().lexically_proximate(folder_).generic_string();
}

const PhotoFinder::Listing& PhotoFinder::listing(const fs::path& folder) {
  const auto [place, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    for (const std::string& name : names_in(folder_ / folder)) {
      place->second.emplace(lower_case(name), name);
    }
  }
  return place->second;
}

/// The entry with exactly this name, or else the only one that differs from it in case alone.
std::optional<fs::path> PhotoFinder::entry(const fs::path& folder, const std::string& name) {
  const auto [first, last] = listing(folder).equal_range(lower_case(name));
  if (std::any_of(first, last, [&](const auto& item) { return item.second == name; })) {
    return folder / name;
  }
  if (std::distance(first, last) == 1) return folder / first->second;
  return std::nullopt;
}

}  // namespace hashlight
