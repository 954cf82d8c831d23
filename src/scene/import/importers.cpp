#include "scene/import/importers.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/folders.h"
#include "core/json.h"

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

void check_frame_count(const fs::path& path, std::size_t count) {
  constexpr std::size_t kMaxSceneFrames = 50'000;
  if (count > kMaxSceneFrames) {
    fail("{}: has over {} frames, the most that a scene may have; keep fewer", path.string(),
         kMaxSceneFrames);
  }
}

void check_listed_frames(const fs::path& file, const char* key) {
  constexpr std::size_t kHeadBytes = 64 << 20;  // Enough to tell, unless frames are very wordy.
  check_frame_count(file, outline_json(file, {key}, kHeadBytes)[key]);
  if (std::error_code ignored; fs::file_size(file, ignored) > kHeadBytes) {
    check_frame_count(file, outline_json(file, {key})[key]);
  }
}

bool describes_cameras(const fs::path& path) {
  return std::ranges::any_of(
      kImporters, [&](const Importer& importer) { return importer.find(path).has_value(); });
}

SceneDescription describe_scene(const fs::path& path) {
  std::optional<SceneDescription> scene;
  fs::path taken;
  for (const Importer& importer : kImporters) {
    const std::optional<fs::path> found = importer.find(path);
    if (!found) continue;
    if (!scene) {
      scene = importer.read(path, *found);
      taken = *found;
    } else if (*found != taken) {
      scene->notes.push_back(fmt::format("took the cameras from {}; to use {} instead, open that",
                                         taken.lexically_proximate(path).generic_string(),
                                         found->lexically_proximate(path).generic_string()));
    }
  }
  if (scene) return std::move(*scene);
  // Most such files are damaged JSON, and its reader can say where.
  if (!is_folder(path)) return import_transforms_json(path, path);
  fail(
      "{}: it holds no cameras (transforms.json, a COLMAP model, poses_bounds.npy or Record3D's "
      "metadata.json); name the folder that does, or the camera file itself",
      path.string());
}

}  // namespace hashlight
