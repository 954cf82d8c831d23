// A photo's entry in the `metadata` of instant-ngp's snapshots.
#pragma once

#include "core/json_node.h"
#include "hashlight/camera.h"
#include "hashlight/framing.h"

namespace hashlight {

Intrinsics read_instant_ngp_intrinsics(const JsonNode& photo, const Framing& framing);

/// Leaves out the coefficients that instant-ngp lacks.
nlohmann::json write_instant_ngp_intrinsics(const Intrinsics& intrinsics, const Framing& framing);

}  // namespace hashlight
