// The files of camera paths, which docs/video.md describes. Their errors do not name the file.
#pragma once

#include "core/json_node.h"
#include "hashlight/camera_path.h"
#include "hashlight/renderable.h"

namespace hashlight {

CameraPath read_instant_ngp_path(const JsonNode& root, const Framing& framing);
nlohmann::json write_instant_ngp_path(const CameraPath& path, const Framing& framing);

CameraPath read_nerfstudio_path(const JsonNode& root, const Scene& scene);

inline constexpr Range kPathSeconds{0, 1e6};
inline constexpr Range kVideoSides{0, kMaxPictureSide};
inline constexpr Range kFrameRates{0, 1000};

/// What a key takes where a file states no time.
inline constexpr double kDefaultKeySeconds = 2;

/// The length of a list of keys, which must have one.
inline std::size_t count_keys(const JsonNode& list) {
  if (list.size() == 0) list.refuse("has no cameras; add keyframes and save the path again");
  return list.size();
}

}  // namespace hashlight
