#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "scene/import/description.h"
#include "scene/import/listed_photos.h"

namespace hashlight {

/// How far the observations of a Bundler or NVM file reach in each photo. These files state no
/// size, so nothing else tells that the photos were resized.
class ObservedExtents {
 public:
  explicit ObservedExtents(std::size_t cameras) : extents_(cameras) {}

  /// `list` is a count, and then the camera, feature, x and y of each observation. Anything else
  /// is passed over.
  void add(std::string_view list);

  /// Warns if the observations reach well past the photos, or fill little of them.
  void warn_of_resizing(const ListedPhotos& photos, SceneDescription& scene) const;

 private:
  struct Extent {
    double x = 0, y = 0;
  };

  std::vector<Extent> extents_;
  std::size_t count_ = 0;
  std::size_t negative_ = 0;  ///< Most tools measure from the middle, but some from a corner.
};

}  // namespace hashlight
