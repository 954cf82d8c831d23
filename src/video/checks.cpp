#include "video/checks.h"

#include <cmath>

#include "camera/checks.h"
#include "core/json_node.h"

namespace hashlight {

void check_camera_path(const CameraPath& path) {
  if (path.keys.empty()) fail("the camera path has no keys; add one");
  if (path.loop && !(path.closing_seconds >= 0 && std::isfinite(path.closing_seconds))) {
    fail("the camera path cannot close its loop in {} s; choose 0 or more", path.closing_seconds);
  }
  for (std::size_t i = 0; i < path.keys.size(); ++i) {
    with_source(fmt::format("key {} of the camera path", i), [&] {
      const Keyframe& key = path.keys[i];
      check_pose(key.pose);
      if (!std::isfinite(key.field_of_view + key.aperture + key.focus_distance + key.time)) {
        fail("its field of view, aperture, focus or time is not finite; correct it");
      }
      if (i > 0 && key.time < path.keys[i - 1].time) {
        fail("it is earlier than the key before it; put the keys in order of time");
      }
    });
  }
}

}  // namespace hashlight
