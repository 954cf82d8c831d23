// Opening whatever was captured, with or without cameras.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

#include "hashlight/scene.h"

namespace hashlight {

/// What pictures without cameras show.
enum class Projection : std::uint8_t {
  kAuto,      ///< Decided from their shape, their metadata and their edges.
  kOrdinary,  ///< What an ordinary or a wide lens sees.
  kPanorama,  ///< The whole sphere, if they are twice as wide as high.
};

struct CaptureOptions {
  int video_frames = 150;  ///< The most frames to take from a video.
  /// Where finished stages are kept for the next run. Empty is hashlight/ in the user's cache.
  std::filesystem::path cache;
  float sharpen = 0;  ///< The training photos of any scene; 1 is strong.
  bool check = true;  ///< Looks for wrong poses and other flaws, and fills `Scene::warnings`.
  Projection projection = Projection::kAuto;
  /// Hears what is assumed about the pictures, before the long search for their cameras starts.
  std::function<void(std::string_view note)> on_note;
};

/// Opens any scene. A video, or a folder of photos without a camera description, first gets its
/// cameras from COLMAP. That takes minutes, which `options.progress` follows and can cut short, and
/// writes only into the cache. The scene's notes say how many photos were placed.
Scene open_scene(const std::filesystem::path& path, const SceneOptions& options = {},
                 const CaptureOptions& capture = {});

}  // namespace hashlight
