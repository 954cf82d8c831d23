// The web page that holds splats, and all that it needs to show them.
#pragma once

#include <filesystem>
#include <string>

#include "hashlight/camera_path.h"
#include "hashlight/splat_model.h"

namespace hashlight {

struct PageSettings {
  std::string title;
  Vec3 background;
  CameraPath tour;  ///< Without two keys, the tour circles the subject or sways in front of it.
  /// The photos see the subject from one side only.
  bool is_one_sided = false;
};

/// Writes one HTML file, atomically, with the splats inside the crop box. The page and its tour are
/// in the `WorldFrame` of the splats' workspace.
void save_page(const std::filesystem::path& file, SplatModel& splats,
               const PageSettings& settings = {});

}  // namespace hashlight
