#pragma once

#include "device/choose.h"
#include "hashlight/testbed.h"
#include "nerf/snapshot/snapshot.h"

namespace hashlight {

/// The setup's snapshot, or else a new model that suits its scene and the backend.
Snapshot starting_model(const TestbedSetup& setup, const ChosenBackend& backend);

/// See `config_warnings`.
std::vector<std::string> network_warnings(const TestbedSetup& setup);

/// Whether a model's arrays serve a changed config.
bool can_become(const Config& config, const Config& changed);

}  // namespace hashlight
