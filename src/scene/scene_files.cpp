#include "scene/scene_files.h"

#include "scene/frame_files.h"
#include "scene/import/importers.h"

namespace hashlight {

std::vector<std::filesystem::path> files_of_scene(const std::filesystem::path& path) try {
  const CameraSearch cameras(path);
  if (!cameras.found_any()) return {};
  const SceneDescription description = cameras.describe_scene();
  std::vector<std::filesystem::path> files = description.sources;
  for (const FrameFiles& frame : find_frame_files(description)) {
    for (const auto* file :
         {&frame.photo, &frame.alpha, &frame.depth, &frame.mask, &frame.dynamic_mask}) {
      if (!file->empty()) files.push_back(description.folder / *file);
    }
  }
  return files;
} catch (const Error&) {
  return {};
}

}  // namespace hashlight
