// Checks of what a caller may have built. Each throws an `Error` that names the cause.
#pragma once

#include "hashlight/splat_model.h"

namespace hashlight::splats {

/// Whether all its numbers are finite and of a size that arithmetic on floats can bear.
bool is_usable(const Splat& splat);

void check_cloud(const SplatCloud& cloud);
void check_settings(const SplatSettings& settings);

}  // namespace hashlight::splats
