#pragma once

#include <cstdint>

#include "hashlight/image.h"
#include "nerf/cpu/network.h"
#include "nerf/model/frame.h"

namespace hashlight::cpu {

/// Renders the averaged weights into `frame`, and returns the samples evaluated.
std::int64_t render_frame(const Team& team, const FramePlan& plan, const Marcher& marcher,
                          Network& network, Picture& frame);

}  // namespace hashlight::cpu
