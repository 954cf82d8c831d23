#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scene/photo_finder.h"

namespace hashlight {

/// The photos of a camera file that gives only their names, or another computer's paths. They are
/// looked for in the usual folders beside and above it, nearest first, and failing that in any
/// folder below what was `opened`.
class ListedPhotos {
 public:
  ListedPhotos(const std::filesystem::path& opened, const std::filesystem::path& file,
               std::vector<std::string> names);

  const std::filesystem::path& folder() const { return folder_; }
  /// Relative to `folder()`. A photo that was not found keeps its listed name.
  const std::string& operator[](std::size_t index) const { return names_[index]; }

 private:
  std::optional<std::filesystem::path> find(PhotoFinder& finder,
                                            const std::filesystem::path& subfolder,
                                            const std::filesystem::path& name) const;
  bool settle_in(const std::filesystem::path& folder);

  std::filesystem::path folder_;
  std::vector<std::string> names_;
  bool distinct_ = false;  ///< Whether the names differ even without their folders.
};

}  // namespace hashlight
