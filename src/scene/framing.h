// Placing a dataset in the model's cube.
#pragma once

#include "hashlight/scene.h"

namespace hashlight {

/// The framing that instant-ngp means by these values of `scale`, `offset` (in the dataset's axis
/// order) and `aabb_scale`. It turns the axes so that (x, y, z) becomes (y, z, x).
Framing instant_ngp_framing(double scale, Vec3d offset, int extent);

}  // namespace hashlight
