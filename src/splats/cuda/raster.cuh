#pragma once

#include "splats/cuda/binning.cuh"
#include "splats/model/loss.h"

namespace hashlight::splats::gpu {

/// Composites each tile's footprints into `picture` and `depths`, which have an item a pixel.
void blend(cuda::Queue& queue, const TileLists& lists, float min_transmittance, Rgba* picture,
           float* depths);

/// Adds to each footprint's gradient. `d_shown` is the loss's gradient, as [channel][pixel].
void blend_backward(cuda::Queue& queue, const TileLists& lists, const Target& target,
                    const Rgba* picture, const float* d_shown, FootprintGradient* gradients);

}  // namespace hashlight::splats::gpu
