#include "scene/import/observed_extents.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/readers.h"
#include "scene/import/camera_files.h"
#include "scene/memory_plan.h"

namespace hashlight {

void ObservedExtents::add(std::string_view list) {
  const std::vector<std::string_view> words = parts_of(list, " \t");
  const auto number = [&](std::size_t i) { return parse_number(words[i]).value_or(NAN); };
  if (words.empty() || 4 * number(0) + 1 != static_cast<double>(words.size())) return;
  for (std::size_t i = 1; i + 3 < words.size(); i += 4) {
    const double camera = number(i), x = number(i + 2), y = number(i + 3);
    const bool is_listed = camera >= 0 && camera < static_cast<double>(extents_.size());
    if (!is_listed || !std::isfinite(x + y)) continue;
    Extent& extent = extents_[static_cast<std::size_t>(camera)];
    extent = {std::max(extent.x, std::abs(x)), std::max(extent.y, std::abs(y))};
    ++count_;
    if (x < 0 || y < 0) ++negative_;
  }
}

void ObservedExtents::warn_of_resizing(const ListedPhotos& photos, SceneDescription& scene) const {
  constexpr double kWellPast = 1.15, kSmallPart = 0.52;
  constexpr std::size_t kFewestObservations = 50;
  if (count_ < kFewestObservations) return;
  const double sides = negative_ > count_ / 20 ? 2 : 1;
  double farthest = 0;  // The photo's edge is at 1.
  std::size_t example = 0;
  for (std::size_t i = 0; i < extents_.size(); ++i) {
    const PhotoHeader size = probe_photo(photos.folder() / photos[i]);
    if (size.width <= 0 || size.height <= 0) continue;
    const double reach = sides * std::max(extents_[i].x / size.width, extents_[i].y / size.height);
    if (reach <= farthest) continue;
    farthest = reach;
    example = i;
  }
  if (farthest > kWellPast) {
    scene.warnings.push_back(fmt::format(
        "the camera file's observations span {:.1f} times the size of {}, so photos were resized "
        "or turned after posing and their cameras do not fit; use the photos that were posed, with "
        "--downscale if need be",
        farthest, photos[example]));
  } else if (farthest > 0 && farthest < kSmallPart) {
    scene.warnings.push_back(fmt::format(
        "the camera file's observations span at most {:.0f}% of a photo's sides; if smaller copies "
        "were posed, the cameras do not fit these photos, so use those copies",
        100 * farthest));
  }
}

}  // namespace hashlight
