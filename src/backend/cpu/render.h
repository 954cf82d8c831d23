#pragma once

#include <cstdint>

#include "backend/cpu/network.h"
#include "hashlight/image.h"
#include "model/frame.h"

namespace hashlight::cpu {

/// Renders the averaged weights into `frame`, and returns the samples evaluated.
std::int64_t render_frame(const Team& team, const FramePlan& plan, const Marcher& marcher,
                          Network& network, Picture& frame);

}  // namespace hashlight::cpu
