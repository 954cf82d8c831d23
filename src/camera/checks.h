// Checks of the cameras and boxes that a caller may have built. Each throws `Error` for what would
// give rays that are not finite, since marching those would index outside the grids.
#pragma once

#include "hashlight/camera.h"
#include "hashlight/framing.h"
#include "hashlight/render.h"

namespace hashlight {

/// Whether a point is finite, and near enough for arithmetic on floats to stay so.
inline bool is_usable_point(Vec3d point) { return length(point) < 1e15; }

void check_pose(const Pose& pose);
/// Each side must also be from 1 to `max_side` pixels.
void check_camera(const Camera& camera, int max_side);
void check_framing(const Framing& framing);
void check_crop(const CropBox& crop);

}  // namespace hashlight
