// What a front end takes when the user does not say.
#pragma once

#include <algorithm>
#include <optional>

#include "hashlight/device.h"
#include "hashlight/video.h"

namespace hashlight {

/// How long a field trains.
inline double default_training_seconds(const DeviceInfo& device) {
  return device.backend == "cuda" ? 10 : 60;
}

/// The paths through each pixel of a mesh's picture.
inline int default_paths(const DeviceInfo& device) { return device.backend == "cuda" ? 512 : 32; }

/// What the user has said of a video's size and rate.
struct VideoFormat {
  std::optional<int> width, height;
  std::optional<double> frames_per_second;

  /// This comes first, then what the path's file states, then what `video` has. One side alone
  /// keeps the proportions.
  VideoOptions applied_to(VideoOptions video, const CameraPath& path) const {
    if (path.width > 0 && path.height > 0) {
      video.width = path.width;
      video.height = path.height;
    }
    const double aspect = 1.0 * video.width / video.height;
    const auto even = [](double side) { return 2 * std::max(1, static_cast<int>(side / 2 + 0.5)); };
    video.width = width.value_or(height ? even(*height * aspect) : video.width);
    video.height = height.value_or(width ? even(*width / aspect) : video.height);
    if (path.frames_per_second > 0) video.frames_per_second = path.frames_per_second;
    video.frames_per_second = frames_per_second.value_or(video.frames_per_second);
    return video;
  }
};

}  // namespace hashlight
