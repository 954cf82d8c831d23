// Bounding an object by its outline in cut-out photos.
#pragma once

#include <optional>
#include <span>

#include "hashlight/scene.h"

namespace hashlight {

/// The box along the dataset's axes that holds what is opaque in the photos, if they confine it to
/// within `reach` of `middle`. They do not if, say, only the sky is cut out.
std::optional<CropBox> bound_silhouettes(std::span<const Frame> frames, Vec3d middle, double reach);

}  // namespace hashlight
