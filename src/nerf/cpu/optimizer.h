#pragma once

#include "device/team.h"
#include "nerf/cpu/parameters.h"
#include "nerf/model/update.h"

namespace hashlight::cpu {

/// Takes a step of Adam, clears the gradients, and moves the running average.
void update_weights(const Team& team, const UpdatePlan& plan, const NetworkLayout& layout,
                    Parameters& parameters);

}  // namespace hashlight::cpu
