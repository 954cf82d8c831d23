// Opening whatever was captured, with or without cameras.
#pragma once

#include <filesystem>

#include "hashlight/scene.h"

namespace hashlight {

struct CaptureOptions {
  int video_frames = 150;  ///< The most frames to take from a video.
  /// Where finished stages are kept for the next run. Empty is hashlight/ in the user's cache.
  std::filesystem::path cache;
  float sharpen = 0;  ///< The training photos of any scene; 1 is strong.
  bool check = true;  ///< Looks for wrong poses and other flaws, and fills `Scene::warnings`.
};

/// Opens any scene. A video, or a folder of photos without a camera description, first gets its
/// cameras from COLMAP. That takes minutes, which `options.progress` follows and can cut short, and
/// writes only into the cache. The scene's notes say how many photos were placed.
Scene open_scene(const std::filesystem::path& path, const SceneOptions& options = {},
                 const CaptureOptions& capture = {});

}  // namespace hashlight
