// From COLMAP's model of the views to the model of the shots that is loaded.
#pragma once

#include "reconstruct/reconstruct.h"
#include "reconstruct/shot_views.h"

namespace hashlight {

/// Joins faces into 360° cameras, and moves the model to where GPS has it. If either applies,
/// `model` is written anew, and COLMAP's own is moved to `as_found`.
Placement finish_model(const std::filesystem::path& model, const std::filesystem::path& as_found,
                       std::span<const ShotView> views);

}  // namespace hashlight
