#pragma once

#include "splats/cuda/binning.cuh"
#include "splats/model/loss.h"

namespace hashlight::splats::gpu {

/// Composites each tile's footprints into a picture. `light` is what each pixel starts with.
void blend(cuda::Queue& queue, const TileLists& lists, Transmittance light, Rgba* picture);
void find_depths(cuda::Queue& queue, const TileLists& lists, Transmittance light, float* depths);

/// Adds to each footprint's gradient. `d_shown` is the loss's gradient, as [channel][pixel].
void blend_backward(cuda::Queue& queue, const TileLists& lists, Transmittance light,
                    const Target& target, const Rgba* picture, const float* d_shown,
                    FootprintGradient* gradients);

}  // namespace hashlight::splats::gpu
