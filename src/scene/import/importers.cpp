#include "scene/import/importers.h"

#include <array>

#include "core/fail.h"
#include "core/folders.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

struct Importer {
  decltype(&find_colmap) find;
  decltype(&import_colmap) read;
};

/// Best first. A transforms file is made from the others, often with corrections. COLMAP's poses
/// are finer than a phone's, and LLFF's are COLMAP's without the lens.
constexpr std::array kImporters{
    Importer{find_transforms_json, import_transforms_json},
    Importer{find_colmap, import_colmap},
    Importer{find_record3d, import_record3d},
    Importer{find_llff, import_llff},
    Importer{find_renamed_transforms, import_transforms_json},
};

}  // namespace

bool describes_cameras(const fs::path& path) { return CameraSearch(path).found_any(); }

CameraSearch::CameraSearch(const fs::path& path) : opened_(path) {
  for (const Importer& importer : kImporters) {
    if (auto file = importer.find(opened_)) finds_.push_back({std::move(*file), importer.read});
  }
}

SceneDescription CameraSearch::describe_scene() const {
  const fs::path& path = opened_.path();
  if (found_any()) {
    const fs::path& taken = finds_[0].file.path();
    SceneDescription scene = finds_[0].read(path, finds_[0].file);
    for (const Find& other : finds_) {
      if (other.file.path() == taken) continue;
      scene.notes.push_back(
          fmt::format("took the cameras from {}; to use {} instead, open that",
                      taken.lexically_proximate(path).generic_string(),
                      other.file.path().lexically_proximate(path).generic_string()));
    }
    return scene;
  }
  // Most such files are damaged JSON, and its reader can say where.
  if (!is_folder(path)) return import_transforms_json(path, opened_);
  fail(
      "{}: it holds no cameras (transforms.json, a COLMAP model, poses_bounds.npy or Record3D's "
      "metadata.json); name the folder that does, or the camera file itself",
      path.string());
}

}  // namespace hashlight
