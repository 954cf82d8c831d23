// The formats of camera files, one source file each.
//
// `find_FORMAT` takes a file or a folder and returns the camera file in that format which it stands
// for, if there is one. It never throws. `import_FORMAT` then takes both paths.
#pragma once

#include <filesystem>
#include <optional>

#include "scene/import/description.h"

namespace hashlight {

/// Reads the best camera file that `path` stands for.
SceneDescription describe_scene(const std::filesystem::path& path);

/// instant-ngp, the Blender set and nerfstudio.
std::optional<std::filesystem::path> find_transforms_json(const std::filesystem::path& path);
/// The only transforms file in a folder, whatever its name.
std::optional<std::filesystem::path> find_renamed_transforms(const std::filesystem::path& path);
SceneDescription import_transforms_json(const std::filesystem::path& opened,
                                        const std::filesystem::path& file);

/// It finds the folder of a sparse model, or the one that holds several.
std::optional<std::filesystem::path> find_colmap(const std::filesystem::path& path);
SceneDescription import_colmap(const std::filesystem::path& opened,
                               const std::filesystem::path& models);

std::optional<std::filesystem::path> find_record3d(const std::filesystem::path& path);
SceneDescription import_record3d(const std::filesystem::path& opened,
                                 const std::filesystem::path& file);

std::optional<std::filesystem::path> find_llff(const std::filesystem::path& path);
SceneDescription import_llff(const std::filesystem::path& opened,
                             const std::filesystem::path& file);

/// Throws if the scene at `path` has more frames than any may.
void check_frame_count(const std::filesystem::path& path, std::size_t count);
/// The same for the list under `key` in a JSON file, without the time and memory of parsing it.
void check_listed_frames(const std::filesystem::path& file, const char* key);

}  // namespace hashlight
