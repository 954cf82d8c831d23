// The pictures in which COLMAP searches for features.
#pragma once

#include <optional>
#include <span>

#include "reconstruct/geotag.h"
#include "reconstruct/shots.h"

namespace hashlight {

/// A whole shot, or one face of a 360° one.
struct ShotView {
  const Shot* shot = nullptr;
  std::optional<int> face;
  std::string file;
  int width = 0, height = 0;
  std::optional<Geotag> geotag;

  int longer_side() const { return std::max(width, height); }
};

/// Whether most of the shots that have the shape of a 360° photo seem to be such.
bool holds_panoramas(std::span<const Shot> shots, const std::filesystem::path& folder);

/// The whole shots, then all first faces, all second ones and so on, so that neighbours look alike.
/// With `panoramas`, all shots of that shape are cut into faces.
std::vector<ShotView> views_of(std::span<const Shot> shots, const std::filesystem::path& folder,
                               bool panoramas);

/// Makes the views' files in `target`, from the shots in `folder`.
void write_views(std::span<const ShotView> views, const std::filesystem::path& folder,
                 const std::filesystem::path& target, const OnProgress& progress);

}  // namespace hashlight
