// Choosing and rendering the views that a surface is fused from and painted by.
#pragma once

#include <vector>

#include "extract/rendered_view.h"
#include "hashlight/progress.h"

namespace hashlight {

/// The same pinhole view with `factor` times the pixels along each side.
Camera rescaled(Camera camera, float factor);

/// Renders up to `count` well-spread views of the region, with about a pixel for each cell: those
/// of the scene's training cameras, or without them views around the home view. Their depth is
/// that at which the rays have fallen to `transmittance`.
std::vector<RenderedView> render_views(Field& field, const Scene* scene, const Region& region,
                                       int count, float transmittance, const OnProgress& progress);

}  // namespace hashlight
