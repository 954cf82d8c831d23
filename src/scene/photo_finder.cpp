#include "scene/photo_finder.h"

#include <algorithm>
#include <array>

#include "scene/names.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Formats that cannot be decoded come last. Finding them gives a better message than "missing".
constexpr std::array kExtensions{"",     ".png",  ".jpg",  ".jpeg", ".exr", ".bmp",
                                 ".tif", ".tiff", ".heic", ".webp", ".dng"};

}  // namespace

PhotoFinder::PhotoFinder(const fs::path& folder)
    : folder_(fs::absolute(folder / ".").lexically_normal()) {}

std::optional<fs::path> PhotoFinder::find(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_regular_file(folder_ / path, ignored)) return path;

  fs::path parent = path.root_path();
  for (const fs::path& part : path.parent_path().relative_path()) {
    parent = fs::exists(folder_ / parent / part, ignored)
                 ? parent / part
                 : entry(parent, part.string()).value_or(parent / part);
  }
  for (const char* extension : kExtensions) {
    auto file = entry(parent, path.filename().string() + extension);
    if (file && fs::is_regular_file(folder_ / *file, ignored)) return file;
  }
  return std::nullopt;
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
    if (*tail.begin() != "..") add(tail);
  }
  add("images" / name);
  if (resizable) {
    for (const char* folder : {"images_2", "images_4", "images_8"}) {
      std::error_code ignored;
      if (fs::is_directory(folder_ / folder, ignored)) add(folder / name);
    }
  }
  return places;
}

std::string PhotoFinder::name_of(const fs::path& file) const {
  return (folder_ / file).lexically_normal().lexically_proximate(folder_).generic_string();
}

const PhotoFinder::Listing& PhotoFinder::listing(const fs::path& folder) {
  const auto [place, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    std::error_code error;
    for (fs::directory_iterator item(folder_ / folder, error), end; !error && item != end;
         item.increment(error)) {
      const std::string name = item->path().filename().string();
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
