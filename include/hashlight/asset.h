// From a mesh whose colours hold the capture's light to one that can be lit anew.
#pragma once

#include <filesystem>

#include "hashlight/linear_image.h"
#include "hashlight/mesh.h"
#include "hashlight/progress.h"
#include "hashlight/renderable.h"
#include "hashlight/scene.h"
#include "hashlight/trainable.h"

namespace hashlight {

struct Asset {
  Mesh mesh;                ///< With base colour, roughness and metalness.
  LinearImage environment;  ///< The light in which the photos were taken.
};

/// Fits materials and light to the scene's training photos, by path tracing. `mesh` is a textured
/// one of `model`, which supplies the refined cameras and the device. Without a budget it takes
/// a number of steps that suits the device.
Asset fit_asset(Mesh mesh, const Renderable& model, const Scene& scene, Budget budget = {},
                const OnProgress& progress = {});

/// NAME_environment.exr for NAME.glb. Throws `Error` if `file` has another extension.
std::filesystem::path environment_file(const std::filesystem::path& file);
/// Writes a GLB file with glTF's metallic-roughness material, and the light beside it.
void save_asset(const std::filesystem::path& file, const Asset& asset);

}  // namespace hashlight
