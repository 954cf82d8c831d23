#include "camera/ray.h"

#include <Eigen/Geometry>

namespace hashlight {

RayBox RayBox::from(const CropBox& box, const Framing& framing) {
  return {transpose(framing.rotation * box.axes).as<float>(),
          framing.to_model(box.center).as<float>(), (box.size * (framing.scale / 2)).as<float>()};
}

RayCamera RayCamera::from(const Camera& camera, const Framing& framing) {
  const Mat3d rotation = framing.rotation * camera.pose.rotation;
  const Vec3d position = framing.to_model(camera.pose.position);
  RayCamera placed{camera.intrinsics, rotation.as<float>(), position.as<float>()};
  if (camera.intrinsics.lens.model == LensModel::kOrthographic) {
    placed.intrinsics.fx /= static_cast<float>(framing.scale);
    placed.intrinsics.fy /= static_cast<float>(framing.scale);
  }
  if (camera.motion) {
    const auto [x, y, z] = framing.rotation * camera.motion->end.rotation * transpose(rotation);
    const Eigen::AngleAxisd turn(
        Eigen::Matrix3d{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}});
    placed.motion = {Vec3d{turn.axis().x(), turn.axis().y(), turn.axis().z()}.as<float>(),
                     static_cast<float>(turn.angle()),
                     (framing.to_model(camera.motion->end.position) - position).as<float>(),
                     camera.motion->shutter};
  }
  return placed;
}

}  // namespace hashlight
