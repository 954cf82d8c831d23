// The web page that holds splats, and all that it needs to show them.
#pragma once

#include <string>

#include "hashlight/camera_path.h"
#include "hashlight/splat_model.h"

namespace hashlight::page {

/// Splats that are made for a page are by default no more than this, which keeps it under 25 MB.
inline constexpr int kSplatsForPage = 800'000;

struct PageSettings {
  std::string title;
  Vec3 background;
  CameraPath tour;  ///< Without two keys, the tour circles the subject or sways in front of it.
  /// The photos see the subject from one side only.
  bool is_one_sided = false;
};

/// The page and its tour are in the `WorldFrame` of the splats' workspace.
std::string splat_page(SplatModel& splats, const PageSettings& settings);

}  // namespace hashlight::page
