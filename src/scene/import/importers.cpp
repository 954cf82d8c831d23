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
    Importer{find_metashape, import_metashape},
    Importer{find_reality_capture_csv, import_reality_capture_csv},
    Importer{find_reality_capture_xmp, import_reality_capture_xmp},
    Importer{find_opensfm, import_opensfm},
    Importer{find_meshroom, import_meshroom},
    Importer{find_bundler, import_bundler},
    Importer{find_nvm, import_nvm},
    Importer{find_polycam, import_polycam},
    Importer{find_stray_scanner, import_stray_scanner},
    Importer{find_neus, import_neus},
    Importer{find_scannet, import_scannet},
    Importer{find_nsvf, import_nsvf},
    Importer{find_splat_cameras, import_splat_cameras},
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
    if (scene.frames.empty() && scene.skipped.empty()) {
      fail("{}: it lists no cameras; export it again once they are placed", taken.string());
    }
    if (is_file(taken)) scene.sources.push_back(taken);
    for (const Find& other : finds_) {
      if (other.file.path() == taken) continue;
      scene.notes.push_back(
          fmt::format("took the cameras from {}; to use {} instead, open that",
                      taken.lexically_proximate(path).generic_string(),
                      other.file.path().lexically_proximate(path).generic_string()));
    }
    return scene;
  }
  if (const std::string unread = describe_unread_cameras(path); !unread.empty())
    throw Error(unread);
  // Most such files are damaged JSON, and its reader can say where.
  if (!is_folder(path)) return import_transforms_json(path, opened_);
  fail(
      "{}: it holds no cameras (transforms.json, a COLMAP model, or another tool's "
      "export); name the folder that does, or the camera file itself",
      path.string());
}

}  // namespace hashlight
