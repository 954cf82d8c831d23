#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hashlight {

/// Finds the files that a camera file means, also after it came from another computer. Paths in
/// and out are relative to its folder, or absolute.
class PhotoFinder {
 public:
  explicit PhotoFinder(const std::filesystem::path& folder);

  /// The file at `path`, allowing for another letter case and a missing extension.
  std::optional<std::filesystem::path> find(const std::filesystem::path& path);

  /// The same, or else the file that differs from `path` in its extension.
  std::optional<std::filesystem::path> find_converted(const std::filesystem::path& path);

  /// Where else a photo listed at `path` may be, likeliest first. `resizable` adds smaller copies
  /// in folders such as `images_4`.
  std::vector<std::filesystem::path> other_places(const std::filesystem::path& path,
                                                  bool resizable) const;

  /// How the scene names a file that was found: relative to the folder.
  std::string name_of(const std::filesystem::path& file) const;

 private:
  /// A folder's entries by their lower-case names.
  using Listing = std::multimap<std::string, std::string>;

  const Listing& listing(const std::filesystem::path& folder);
  std::optional<std::filesystem::path> entry(const std::filesystem::path& folder,
                                             const std::string& name);

  std::filesystem::path folder_;
  std::vector<std::string> photo_folders_;
  std::map<std::filesystem::path, Listing> listings_;
};

}  // namespace hashlight
