// From a mesh whose colours hold the capture's light to one that can be lit anew.
#pragma once

#include <filesystem>
#include <functional>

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

/// Watches a fit, on the thread that runs it. Either function may be empty, and may throw to cancel
/// the fit. Their time counts towards its budget.
struct AssetListener {
  OnProgress progress;
  /// Gets the asset so far: before the first step, and then after each `seconds_between_previews`
  /// of fitting. Its faces stay the same, while its vertices, maps and light change.
  std::function<void(Asset)> preview;
  double seconds_between_previews = 1;
};

/// Fits shape, materials and light to the scene's training photos, by ray tracing. `mesh` is a
/// textured one of `model`, which supplies the refined cameras and the device, and is not used
/// again once the first preview is made. Make the mesh with `SurfaceOptions::wrap`. Without a
/// budget the fit takes a number of steps that suits the device.
Asset fit_asset(Mesh mesh, const Renderable& model, const Scene& scene, Budget budget = {},
                const AssetListener& listener = {});

/// NAME_environment.exr for NAME.glb. Throws `Error` if `file` has another extension.
std::filesystem::path environment_file(const std::filesystem::path& file);
/// Writes a GLB file with glTF's metallic-roughness material, and the light beside it.
void save_asset(const std::filesystem::path& file, const Asset& asset);

}  // namespace hashlight
