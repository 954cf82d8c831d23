#include "scene/photo_finder.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <span>

#include "core/folders.h"
#include "core/names.h"

namespace hashlight {

namespace fs = std::filesystem;

namespace {

/// `name` with its accents composed, as all but macOS write them, and perhaps without case. A name
/// that is not UTF-8 keeps its bytes.
std::string normalized(const std::string& name, bool fold_case) {
  const int options = UTF8PROC_COMPOSE | (fold_case ? UTF8PROC_CASEFOLD : 0);
  utf8proc_uint8_t* text = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &text,
                   static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(text, std::free);
  if (size < 0) return fold_case ? lower_case(name) : name;
  return {text, text + size};
}

std::string folded(const std::string& name) { return normalized(name, /*fold_case=*/true); }

/// Whether a folder's pictures go with the photos, whose names they may share.
bool holds_companions(const fs::path& folder) {
  const std::string name = lower_case(folder.string());
  return std::ranges::any_of(std::array{"mask", "depth", "confidence", "thumbnail"},
                             [&](const char* word) { return name.find(word) != name.npos; });
}

/// Photos by their folded names, both with and without the extension.
using PhotoIndex = std::map<std::string, std::vector<fs::path>>;

/// Of several photos with the name of `listed`, only its last folder can single one out.
std::optional<fs::path> only_fit(const PhotoIndex& index, const fs::path& listed) {
  auto named = index.find(folded(listed.filename().string()));
  if (named == index.end() && names_a_photo(listed.string())) {
    named = index.find(folded(listed.stem().string()));
  }
  if (named == index.end()) return std::nullopt;
  if (named->second.size() == 1) return named->second[0];
  const auto shares_folder = [&](const fs::path& photo) {
    return photo.parent_path().filename() == listed.parent_path().filename();
  };
  if (!listed.has_parent_path() || std::ranges::count_if(named->second, shares_folder) != 1) {
    return std::nullopt;
  }
  return *std::ranges::find_if(named->second, shares_folder);
}

}  // namespace

std::vector<fs::path> folders_below(const fs::path& root) {
  constexpr int kMaxDepth = 3;
  constexpr std::size_t kMaxFolders = 1000;
  std::vector<fs::path> folders{""};
  for (std::size_t i = 0; i < folders.size(); ++i) {
    const fs::path parent = folders[i];
    if (std::distance(parent.begin(), parent.end()) == kMaxDepth) break;
    std::vector<std::string> names = names_in(root / parent);
    std::erase_if(names, [&](const std::string& name) {
      return is_hidden(name) || names_a_photo(name) || !is_folder(root / parent / name);
    });
    std::ranges::sort(names, natural_less);
    for (const std::string& name : names) folders.push_back(parent / name);
    if (folders.size() - 1 > kMaxFolders) return {};
  }
  return {folders.begin() + 1, folders.end()};
}

PhotoFinder::PhotoFinder(const fs::path& folder)
    : folder_(fs::absolute(folder / ".").lexically_normal()),
      photo_folders_(photo_folders_in(folder_)) {}

const fs::path& PhotoFinder::spelling_of(const fs::path& folder) {
  const auto [place, is_new] = spellings_.try_emplace(folder, folder.root_path());
  fs::path& found = place->second;
  if (!is_new) return found;
  for (const fs::path& part : folder.relative_path()) {
    if (part.empty()) continue;
    found = is_folder(folder_ / found / part) ? found / part
                                              : entry(found, part.string()).value_or(found / part);
  }
  return found;
}

bool PhotoFinder::has_folder(const fs::path& path) { return !listing(spelling_of(path)).empty(); }

std::optional<fs::path> PhotoFinder::find(const fs::path& path) {
  if (is_file(folder_ / path)) return path;

  const fs::path& parent = spelling_of(path.parent_path());
  const std::string name = path.filename().string();
  const std::string key = folded(name);
  const Listing& entries = listing(parent);
  const auto nearest = entries.lower_bound(key);
  if (nearest == entries.end() || !nearest->first.starts_with(key)) return std::nullopt;

  const auto with_extension = [&](std::string_view extension) {
    const auto file = entry(parent, std::string(name).append(extension));
    return file && is_file(folder_ / *file) ? file : std::nullopt;
  };
  if (auto file = with_extension("")) return file;
  for (const auto extensions : {std::span<const std::string_view>(kPhotoExtensions),
                                std::span<const std::string_view>(kRawExtensions)}) {
    for (const std::string_view extension : extensions) {
      if (auto file = with_extension(extension)) return file;
    }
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

bool PhotoFinder::find_below(std::vector<std::string>& names) const {
  PhotoIndex index;
  for (const fs::path& folder : folders_below(folder_)) {
    if (holds_companions(folder)) continue;
    for (const fs::path photo : photos_in(folder_ / folder)) {
      index[folded(photo.string())].push_back(folder / photo);
      index[folded(photo.stem().string())].push_back(folder / photo);
    }
  }
  std::map<fs::path, std::vector<std::string*>> claims;
  for (std::string& name : names) {
    if (const auto photo = only_fit(index, name)) claims[*photo].push_back(&name);
  }
  std::erase_if(claims, [](const auto& claim) { return claim.second.size() > 1; });
  for (const auto& [photo, claimants] : claims) *claimants[0] = photo.generic_string();
  return !claims.empty();
}

std::string PhotoFinder::name_of(const fs::path& file) const {
  return (folder_ / file).lexically_normal().lexically_proximate(folder_).generic_string();
}

const PhotoFinder::Listing& PhotoFinder::listing(const fs::path& folder) {
  const auto [place, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    for (const std::string& name : names_in(folder_ / folder)) {
      place->second.emplace(folded(name), name);
    }
  }
  return place->second;
}

/// The entry with exactly this name, or else with its other Unicode form, or else the only one that
/// differs from it in case too.
std::optional<fs::path> PhotoFinder::entry(const fs::path& folder, const std::string& name) {
  const auto [first, last] = listing(folder).equal_range(folded(name));
  if (std::any_of(first, last, [&](const auto& item) { return item.second == name; })) {
    return folder / name;
  }
  for (auto item = first; item != last; ++item) {
    if (normalized(item->second, false) == normalized(name, false)) return folder / item->second;
  }
  if (std::distance(first, last) == 1) return folder / first->second;
  return std::nullopt;
}

}  // namespace hashlight
