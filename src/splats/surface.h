// What a picture of depths shows: points, normals and their false colours.
#pragma once

#include "hashlight/camera.h"
#include "hashlight/framing.h"
#include "hashlight/picture.h"
#include "hashlight/render.h"

namespace hashlight::splats {

SurfaceMap surface_of(DepthMap map, const Camera& camera);

/// Draws depths, normals or positions on the scales that a field's pictures have.
Picture false_colors(const SurfaceMap& surface, RenderMode mode, const Camera& camera,
                     const Framing& framing);

}  // namespace hashlight::splats
