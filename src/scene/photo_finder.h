#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hashlight {

/// The visible folders up to three levels below `root`, relative to it and nearest first. There are
/// none if there are over 1,000.
std::vector<std::filesystem::path> folders_below(const std::filesystem::path& root);

/// Finds the files that a camera file means, also after it came from another computer. Paths in
/// and out are relative to its folder, or absolute.
class PhotoFinder {
 public:
  explicit PhotoFinder(const std::filesystem::path& folder);

  /// The file at `path`, allowing for another letter case, another Unicode form and a missing
  /// extension.
  std::optional<std::filesystem::path> find(const std::filesystem::path& path);

  /// The same, or else the file that differs from `path` in its extension.
  std::optional<std::filesystem::path> find_converted(const std::filesystem::path& path);

  /// Whether `find` could find anything in this folder.
  bool has_folder(const std::filesystem::path& path);

  /// Where else a photo listed at `path` may be, likeliest first. `resizable` adds smaller copies
  /// in folders such as `images_4`.
  std::vector<std::filesystem::path> other_places(const std::filesystem::path& path,
                                                  bool resizable) const;

  /// Replaces each of `names` that only one photo in the folders below fits with that photo's
  /// path. Returns whether there was any.
  bool find_below(std::vector<std::string>& names) const;

  /// How the scene names a file that was found: relative to the folder.
  std::string name_of(const std::filesystem::path& file) const;

 private:
  /// A folder's entries by their names, composed and without case.
  using Listing = std::multimap<std::string, std::string>;

  /// The folder as it is spelt on disk.
  const std::filesystem::path& spelling_of(const std::filesystem::path& folder);
  const Listing& listing(const std::filesystem::path& folder);
  std::optional<std::filesystem::path> entry(const std::filesystem::path& folder,
                                             const std::string& name);

  std::filesystem::path folder_;
  std::vector<std::string> photo_folders_;
  std::map<std::filesystem::path, Listing> listings_;
  std::map<std::filesystem::path, std::filesystem::path> spellings_;
};

}  // namespace hashlight
