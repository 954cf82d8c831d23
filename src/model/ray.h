// Cameras and rays in the model's frame.
#pragma once

#include "hashlight/framing.h"
#include "scene/lens.h"

namespace hashlight {

struct Ray {
  Vec3 origin;
  Vec3 direction;  ///< Of unit length.

  HL_HOST_DEVICE Vec3 at(float distance) const { return origin + direction * distance; }
};

struct RayCamera {
  Intrinsics intrinsics;
  Mat3 rotation;
  Vec3 position;

  static RayCamera from(const Camera& camera, const Framing& framing) {
    return {camera.intrinsics, (framing.rotation * camera.pose.rotation).as<float>(),
            framing.to_model(camera.pose.position).as<float>()};
  }

  HL_HOST_DEVICE Ray ray_through(Vec2 pixel) const {
    return {position, normalize(rotation * unproject(intrinsics, pixel))};
  }

  /// Whether some of a ball may be in the picture.
  HL_HOST_DEVICE bool sees(Vec3 center, float radius) const {
    const Vec3 local = transpose(rotation) * (center - position);
    if (local.z >= 0) return false;
    // Lens polynomials fold back far from the axis, so the undistorted point must be near too.
    Intrinsics ideal = intrinsics;
    ideal.lens = {};
    const float margin = radius / -local.z * intrinsics.fx;
    const float slack = 0.25F * static_cast<float>(greater(ideal.width, ideal.height));
    return in_picture(project(ideal, local), margin + slack) &&
           in_picture(project(intrinsics, local), margin);
  }

 private:
  HL_HOST_DEVICE bool in_picture(Vec2 pixel, float margin) const {
    return pixel.x > -margin && pixel.x < static_cast<float>(intrinsics.width) + margin &&
           pixel.y > -margin && pixel.y < static_cast<float>(intrinsics.height) + margin;
  }
};

}  // namespace hashlight
