#pragma once

#include "nerf/renderer.h"
#include "nerf/sampler.h"

namespace hashlight {

/// Draws the plan's `RenderMode`. No scale depends on what is in the picture, so a colour means the
/// same in each frame of a video, and in each band of a frame.
Picture draw_mode(const FramePlan& plan, const Framing& framing, Renderer& renderer,
                  Sampler& sampler);

}  // namespace hashlight
