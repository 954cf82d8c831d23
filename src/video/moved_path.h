// Camera paths in a levelled or scaled frame.
#pragma once

#include "hashlight/camera_path.h"
#include "hashlight/workspace.h"

namespace hashlight {

Keyframe moved(Keyframe key, const Similarity& move);
CameraPath moved(CameraPath path, const Similarity& move);

/// As `load_camera_path`, for a model whose `framing` is given in `frame`. So is the result.
CameraPath load_camera_path(const std::filesystem::path& file, const Framing& framing,
                            const Scene* scene, const WorldFrame& frame);

}  // namespace hashlight
