// Turning a model into a mesh, a point cloud or a volume. Each covers the field's crop box, or
// without one the middle of the model, out to the cameras. `scene` may be null; if it is not, its
// training cameras look at the model.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "hashlight/mesh.h"
#include "hashlight/progress.h"
#include "hashlight/testbed.h"

namespace hashlight {

inline constexpr int kMinResolution = 16, kMaxMeshResolution = 2048, kMaxVolumeResolution = 1024;
inline constexpr int kMinTextureSize = 64, kMaxTextureSize = 8192;
inline constexpr int kMaxViews = 1000, kMaxSmoothing = 16;
inline constexpr float kUsualDensityThreshold = 2.5F, kMaxDensityThreshold = 15;

struct SurfaceOptions {
  int resolution = 512;  ///< Cells along the longest side.
  /// If set, the surface is where the density's natural logarithm has this value, as in
  /// instant-ngp. Otherwise it is where rendered depth says.
  std::optional<float> density_threshold;
  int views = 48;     ///< The most views to render.
  int smoothing = 1;  ///< Passes over the field.
  /// Pieces with less than this share of all faces are dropped.
  float min_fragment = 0.002F;
  /// Keeps only what the cameras circle, without the ground and the surroundings.
  bool isolate = false;
  /// Closes every hole, also where the box or the ground cuts the surface. It needs fused depth.
  bool watertight = false;
  /// For a mesh that `fit_asset` will refine. If the photos are cut out, the surface then wraps
  /// even faint density. It is a little too large, but has few pits where the object shines.
  bool wrap = false;
};

struct MeshOptions {
  SurfaceOptions surface;
  int max_faces = 200'000;  ///< 0 keeps all.
  int texture_size = 2048;  ///< 0 gives vertex colours.
};

struct PointOptions {
  SurfaceOptions surface;
  int max_points = 1'000'000;  ///< 0 keeps all.
};

/// Throws `Error` if an option is out of range or there is no surface.
Mesh make_mesh(Field& field, const Scene* scene, const MeshOptions& options = {},
               const OnProgress& progress = {});
Mesh make_points(Field& field, const Scene* scene, const PointOptions& options = {},
                 const OnProgress& progress = {});

/// Samples at the centres of cubic cells, with x changing fastest and z slowest.
struct VolumeLayout {
  Vector3<int> size;
  Vec3d first;  ///< The place of the first sample.
  Mat3d steps;  ///< From one sample to the next along x, y and z.
};

/// Writes the density, per unit of the dataset, by the extension: as floats in .nrrd (with a
/// header) or .raw (without), or as each cell's opacity in NAME_0000.png and on, one for each z.
VolumeLayout save_volume(Field& field, const std::filesystem::path& file, int resolution,
                         const OnProgress& progress = {});
/// The file in which `save_volume` puts the samples of one z.
std::filesystem::path slice_file(const std::filesystem::path& file, int z);
/// Throws now if `save_volume` would fail later.
void check_volume_writable(const std::filesystem::path& file);

}  // namespace hashlight
