#pragma once

#include "hashlight/camera.h"
#include "hashlight/framing.h"
#include "hashlight/picture.h"
#include "hashlight/render.h"

namespace hashlight {

/// Draws depths, normals or positions on the scales that a field's pictures have.
Picture false_colors(const SurfaceMap& surface, RenderMode mode, const Camera& camera,
                     const Framing& framing);

}  // namespace hashlight
