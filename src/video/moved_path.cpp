#include "video/moved_path.h"

#include "camera/world_frame.h"

namespace hashlight {

Keyframe moved(Keyframe key, const Similarity& move) {
  key.pose = moved(key.pose, move);
  key.aperture *= move.scale;
  key.focus_distance *= move.scale;
  return key;
}

CameraPath moved(CameraPath path, const Similarity& move) {
  for (Keyframe& key : path.keys) key = moved(key, move);
  return path;
}

CameraPath load_camera_path(const std::filesystem::path& file, const Framing& framing,
                            const Scene* scene, const WorldFrame& frame) {
  const Framing of_dataset = in_world(framing, {inverse(frame.from_dataset)});
  return moved(load_camera_path(file, of_dataset, scene), frame.from_dataset);
}

}  // namespace hashlight
