#pragma once

#include "hashlight/camera_path.h"

namespace hashlight {

/// Throws `Error`, naming the key, unless a path that a caller may have built can be filmed.
void check_camera_path(const CameraPath& path);

}  // namespace hashlight
