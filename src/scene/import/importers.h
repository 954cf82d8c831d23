// The formats of camera files, one source file each.
//
// `find_FORMAT` takes a file or a folder and returns the camera file in that format which it stands
// for, if there is one. It never throws. `import_FORMAT` then takes both.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "scene/import/description.h"
#include "scene/import/input_path.h"

namespace hashlight {

/// instant-ngp, the Blender set and nerfstudio.
std::optional<InputPath> find_transforms_json(const InputPath& opened);
/// The only transforms file in a folder, whatever its name.
std::optional<InputPath> find_renamed_transforms(const InputPath& opened);
SceneDescription import_transforms_json(const std::filesystem::path& opened,
                                        const InputPath& found);

/// It finds the folder of a sparse model, or the one that holds several.
std::optional<InputPath> find_colmap(const InputPath& opened);
SceneDescription import_colmap(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_record3d(const InputPath& opened);
SceneDescription import_record3d(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_llff(const InputPath& opened);
SceneDescription import_llff(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_metashape(const InputPath& opened);
SceneDescription import_metashape(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_reality_capture_csv(const InputPath& opened);
SceneDescription import_reality_capture_csv(const std::filesystem::path& opened,
                                            const InputPath& found);

std::optional<InputPath> find_reality_capture_xmp(const InputPath& opened);
SceneDescription import_reality_capture_xmp(const std::filesystem::path& opened,
                                            const InputPath& found);

std::optional<InputPath> find_opensfm(const InputPath& opened);
SceneDescription import_opensfm(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_meshroom(const InputPath& opened);
SceneDescription import_meshroom(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_bundler(const InputPath& opened);
SceneDescription import_bundler(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_nvm(const InputPath& opened);
SceneDescription import_nvm(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_polycam(const InputPath& opened);
SceneDescription import_polycam(const std::filesystem::path& opened, const InputPath& found);

/// The video of a capture as the app leaves it, whose frames must be unpacked for the importer.
std::optional<std::filesystem::path> find_stray_video(const std::filesystem::path& opened);
std::optional<InputPath> find_stray_scanner(const InputPath& opened);
SceneDescription import_stray_scanner(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_neus(const InputPath& opened);
SceneDescription import_neus(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_scannet(const InputPath& opened);
SceneDescription import_scannet(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_nsvf(const InputPath& opened);
SceneDescription import_nsvf(const std::filesystem::path& opened, const InputPath& found);

std::optional<InputPath> find_splat_cameras(const InputPath& opened);
SceneDescription import_splat_cameras(const std::filesystem::path& opened, const InputPath& found);

/// Names a file at or in `path` whose cameras no importer reads, with the remedy. Else it is empty.
std::string describe_unread_cameras(const std::filesystem::path& path);

/// The camera files that a path stands for, in any format.
class CameraSearch {
 public:
  explicit CameraSearch(const std::filesystem::path& path);

  const InputPath& opened() const { return opened_; }
  bool found_any() const { return !finds_.empty(); }
  /// Reads the best of them. If there is none, it throws with the reason.
  SceneDescription describe_scene() const;

 private:
  struct Find {
    InputPath file;
    decltype(&import_colmap) read;
  };

  InputPath opened_;
  std::vector<Find> finds_;  ///< Best first.
};

/// The public `load_scene`, for a caller that has already searched.
Scene load_found_scene(const CameraSearch& cameras, const SceneOptions& options);

}  // namespace hashlight
