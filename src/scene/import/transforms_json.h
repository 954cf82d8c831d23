#pragma once

#include <filesystem>
#include <optional>

#include "scene/import/description.h"

namespace hashlight {

/// Reads the camera files of instant-ngp, the Blender set and nerfstudio. `path` is one such file,
/// or a folder with `transforms.json` or `transforms_train.json` and perhaps `transforms_val.json`
/// and `transforms_test.json`. Returns nothing for any other folder.
std::optional<SceneDescription> import_transforms_json(const std::filesystem::path& path);

}  // namespace hashlight
