#include "page/view.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "camera/lens.h"
#include "hashlight/camera_path.h"
#include "math/rotation.h"

namespace hashlight::page {

View View::of(const Camera& camera, const Framing& framing) {
  const auto& [axes, position] = camera.pose;
  Vec3d up = normalize(framing.up);
  // In a capture that is upside down to its stated axis, drags would otherwise run backwards.
  if (dot(up, axes.y) < -0.5) up = -up;
  // A view straight up or down has no level, so it tilts a little.
  const double steepness = dot(axes.z, up);
  const Vec3d back =
      normalize(std::abs(steepness) > 0.999 ? axes.z - axes.y * (0.1 * steepness) : axes.z);
  const Vec3d middle = framing.to_dataset({0.5, 0.5, 0.5});
  const double distance = std::max(dot(position - middle, back), 0.25 / framing.scale);

  View view{position, position - back * distance, up};
  Intrinsics shorter = camera.intrinsics;
  if (sees_sideways(shorter.lens) || shorter.lens.model == LensModel::kOrthographic) return view;
  shorter.height = std::min(shorter.width, shorter.height);
  view.field_of_view = std::clamp(hashlight::field_of_view(shorter), 5.0, 100.0);
  return view;
}

Camera View::camera(int width, int height) const {
  const Pose pose{rotation_with_z(normalize(position - target), up), position};
  const int side = std::min(width, height);
  const float focal = camera_of({pose, field_of_view}, side, side).intrinsics.fy;
  return {{width, height, focal, focal, width / 2.0F, height / 2.0F}, pose};
}

std::string View::json() const {
  return fmt::format(R"({{"position":{},"target":{},"up":{},"fov":{:.6}}})", json_of(position),
                     json_of(target), json_of(up), field_of_view);
}

std::string json_of(Vec3d vector) {
  return fmt::format("[{:.12},{:.12},{:.12}]", vector.x, vector.y, vector.z);
}

}  // namespace hashlight::page
