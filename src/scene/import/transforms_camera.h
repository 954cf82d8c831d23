// The camera of one frame of a transforms file. `Error`s name the key, not the file or the frame.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "scene/import/description.h"

namespace hashlight {

/// Whether the file's cameras have Mitsuba's axes: x left, y up and z ahead.
bool is_from_mitsuba(const nlohmann::json& root);

/// A description with the intrinsics, the pose and the motion. The frame's keys come before the
/// root's. `model_scale` is instant-ngp's, in whose units its orthographic cameras are sized.
FrameDescription read_transforms_camera(const nlohmann::json& frame, const nlohmann::json& root,
                                        double model_scale);

}  // namespace hashlight
