// Carrying cameras and boxes from one frame to another, and the frame's form in files.
#pragma once

#include "core/json_node.h"
#include "hashlight/camera.h"
#include "hashlight/framing.h"
#include "hashlight/render.h"
#include "hashlight/workspace.h"

namespace hashlight {

/// The scales that a user may choose.
inline constexpr double kLeastWorldScale = 1e-9, kMostWorldScale = 1e9;

Pose moved(const Pose& pose, const Similarity& move);
/// It sees of a scene that has moved along what it saw before.
Camera moved(Camera camera, const Similarity& move);
CropBox moved(const CropBox& box, const Similarity& move);
/// The framing of the same model, for points of the world's frame.
Framing in_world(const Framing& framing, const WorldFrame& frame);

/// The frame in which a length of the dataset is `scale` times as long, with the same origin.
WorldFrame with_scale(WorldFrame frame, double scale);
/// The frame whose origin and +z are at `origin` and along `up`, which are given in `frame`. It
/// takes the smallest turn that does that.
WorldFrame standing_on(const WorldFrame& frame, Vec3d origin, Vec3d up);

/// Null for an empty workspace.
nlohmann::json write_workspace(const Workspace& workspace);
Workspace read_workspace(const JsonNode& node);

}  // namespace hashlight
