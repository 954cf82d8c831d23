// Between the options of the public parts and a model's config.
#pragma once

#include "hashlight/nerf_network.h"
#include "nerf/model/layout.h"

namespace hashlight {

/// These throw `Error` if an option is out of range.
Config config_of(const HashGridOptions& options);
Config config_of(const NerfNetworkOptions& options);

NerfNetworkOptions options_of(const Config& config, const NetworkLayout& layout);

}  // namespace hashlight
