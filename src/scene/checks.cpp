#include "scene/checks.h"

#include <climits>
#include <cmath>

#include "camera/checks.h"
#include "core/json_node.h"
#include "image/checks.h"

namespace hashlight {
namespace {

void check_frame(const Frame& frame) {
  if (frame.split > Split::kTest) fail("it is in no split; use a Split");
  check_camera(frame.camera, INT_MAX);
  check_depth_map(frame.depth);
  const Photo& photo = frame.photo;
  if (photo.bytes.empty()) return;
  check_photo(photo);
  const Intrinsics& k = frame.camera.intrinsics;
  if (photo.width != k.width || photo.height != k.height) {
    fail("the photo is {}x{} and its camera {}x{}; give both one size", photo.width, photo.height,
         k.width, k.height);
  }
}

}  // namespace

void check_scene(const Scene& scene) {
  check_framing(scene.framing);
  if (scene.crop) check_crop(*scene.crop);
  if (!std::isfinite(scene.subject_distance)) {
    fail("the scene's subject distance is not finite; set it to 0 if it is unknown");
  }
  for (std::size_t i = 0; i < scene.frames.size(); ++i) {
    const Frame& frame = scene.frames[i];
    with_source(fmt::format("frame {} ({})", i, frame.image), [&] { check_frame(frame); });
  }
}

}  // namespace hashlight
