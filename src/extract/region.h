#pragma once

#include <vector>

#include "camera/pinhole.h"
#include "hashlight/field.h"
#include "hashlight/lattice.h"

namespace hashlight {

struct Ball {
  Vec3 center;
  float radius = 0;
};

/// The box that is exported, cut into cubic cells. Its frame has the box's axes and a cell as the
/// unit, and puts the cells' centres at whole coordinates from 0.
struct Region {
  Vec3d origin;
  Mat3d axes;
  double cell = 1;  ///< In the dataset's units.
  Vec3i size;

  /// With `resolution` cells along its longest side.
  static Region of(const CropBox& box, int resolution);
  /// The crop box, or else the middle of the model.
  static Region of(const Field& field, int resolution);

  Vec3d to_dataset(Vec3 point) const { return origin + axes * point.as<double>() * cell; }
  Vec3 from_dataset(Vec3d point) const {
    return (transpose(axes) * (point - origin) / cell).as<float>();
  }
  Pinhole pinhole(const Camera& camera) const {
    return {camera.intrinsics, (transpose(axes) * camera.pose.rotation).as<float>(),
            from_dataset(camera.pose.position)};
  }
  Vec3 center() const { return (size - 1).as<float>() / 2; }
  bool contains(Vec3 point, float margin = 0.5F) const {
    const Vec3 from_end = (size - 1).as<float>() - point;
    return point.x >= -margin && point.y >= -margin && point.z >= -margin &&
           from_end.x >= -margin && from_end.y >= -margin && from_end.z >= -margin;
  }
};

/// A ball around each of the model's occupied cells that reaches into the region, in its frame.
std::vector<Ball> occupied_balls(Field& field, const Region& region);

/// Lattices work where the field does.
BackendChoice backend_of(const Field& field);

}  // namespace hashlight
