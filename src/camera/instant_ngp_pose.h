// instant-ngp stores a camera in the model's frame, with y down and looking along +z.
#pragma once

#include "hashlight/camera.h"
#include "hashlight/framing.h"

namespace hashlight {

inline Pose from_instant_ngp(const Pose& stored, const Framing& framing) {
  const Mat3d axes = transpose(framing.rotation) * stored.rotation;
  return {{axes.x, -axes.y, -axes.z}, framing.to_dataset(stored.position)};
}

inline Pose to_instant_ngp(const Pose& pose, const Framing& framing) {
  const Mat3d axes = framing.rotation * pose.rotation;
  return {{axes.x, -axes.y, -axes.z}, framing.to_model(pose.position)};
}

}  // namespace hashlight
