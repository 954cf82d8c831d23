// Fitting a scene's photos into memory, before any is decoded.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "hashlight/scene.h"
#include "image/codec/codec.h"

namespace hashlight {

/// The size of the image in a file, from its header; zero if that cannot be read.
PhotoHeader probe_photo(const std::filesystem::path& file);

struct FrameSize {
  PhotoHeader photo, depth;
};

struct MemoryPlan {
  int downscale = 1;
  int threads = 1;  ///< Each holds a photo at its full size.
};

/// The least downscaling, from the one that `options` ask for on, that lets the frames fit. If it
/// is more, `notes` say so.
MemoryPlan plan_memory(std::span<const FrameSize> frames, const SceneOptions& options,
                       std::vector<std::string>& notes);

}  // namespace hashlight
