#pragma once

#include "hashlight/scene.h"

namespace hashlight {

Pose corrected(Pose stated, PoseCorrection correction);

/// The inverse of `corrected`.
Pose as_stated(Pose pose, PoseCorrection correction);

}  // namespace hashlight
