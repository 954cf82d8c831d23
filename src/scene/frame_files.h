// Which files on disk make up each described frame.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "scene/import/description.h"

namespace hashlight {

/// What was assumed about a frame, each worded to follow "3 of 50 photos".
using Remarks = std::vector<std::string_view>;

/// The paths are relative to the scene's folder, and empty for files that are not there.
struct FrameFiles {
  std::filesystem::path photo, alpha, depth;
  std::filesystem::path mask;          ///< Black is ignored or empty.
  std::filesystem::path dynamic_mask;  ///< Black is kept.
  std::string name;                    ///< For `Frame::image`.
  std::string tried;                   ///< Where the photo was looked for.
  Remarks remarks;
};

/// One entry for each of the description's frames.
std::vector<FrameFiles> find_frame_files(const SceneDescription& description);

}  // namespace hashlight
