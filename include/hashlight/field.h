#pragma once

#include <span>
#include <vector>

#include "hashlight/cells.h"
#include "hashlight/renderable.h"

namespace hashlight {

/// A field's surface is where a ray's transmittance falls to this: its median depth.
inline constexpr float kSurfaceTransmittance = 0.5F;

/// A radiance field: a model that has a density and a colour at every point. Meshes, point clouds
/// and volumes are extracted from one.
class Field : public Renderable {
 public:
  /// The density at points of the dataset's frame, per unit of the model's. It is 0 wherever a
  /// render would show nothing: in empty cells and outside the crop box.
  virtual std::vector<float> densities(std::span<const Vec3d> points) = 0;
  /// The sRGB-encoded colour that rays of these unit directions would pick up at these points.
  virtual std::vector<Vec3> colors(std::span<const Vec3d> points,
                                   std::span<const Vec3> directions) = 0;
  virtual OccupiedCells occupied_cells() = 0;
  /// As `render_depth`, but to where the transmittance falls to a value between 0 and 1.
  virtual DepthMap render_depth_to(float transmittance, const Camera& camera) = 0;
};

}  // namespace hashlight
