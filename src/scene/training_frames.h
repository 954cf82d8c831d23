#pragma once

#include <vector>

#include "hashlight/scene.h"

namespace hashlight {

/// False for a held-out frame, and for a camera without a photo.
inline bool has_training_photo(const Frame& frame) {
  return frame.split == Split::kTrain && !frame.photo.bytes.empty();
}

/// The frames that a model learns from.
inline std::vector<const Frame*> training_frames(const Scene& scene) {
  std::vector<const Frame*> frames;
  for (const Frame& frame : scene.frames) {
    if (has_training_photo(frame)) frames.push_back(&frame);
  }
  return frames;
}

}  // namespace hashlight
