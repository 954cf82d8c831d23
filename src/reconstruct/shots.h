// The pictures that COLMAP works on. They are upright JPEG or PNG files in one folder, with plain
// names that sort in the order of capture.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hashlight/progress.h"
#include "reconstruct/footage.h"

namespace hashlight {

struct Shot {
  std::string name;  ///< What the user knows it by.
  std::string file;  ///< In the folder of shots; empty if there is a `problem`.
  std::string problem;
  int width = 0, height = 0;
  bool states_focal_length = false;  ///< In its EXIF data.
};

/// Links to each photo from `folder`, or writes a copy there if it must be turned or converted.
std::vector<Shot> shots_from_photos(const Footage& footage, const std::filesystem::path& folder,
                                    const OnProgress& progress);

/// Writes at most `limit` sharp, well-spread frames into `folder`.
std::vector<Shot> shots_from_video(const std::filesystem::path& video, int limit,
                                   const std::filesystem::path& folder, const OnProgress& progress);

}  // namespace hashlight
