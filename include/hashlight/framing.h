#pragma once

#include "hashlight/vec.h"

namespace hashlight {

/// Where a dataset sits in the model. The model fills a cube of side `extent` around (½, ½, ½) in
/// its own frame, with most detail in the unit cube; users only ever see the dataset's frame.
struct Framing {
  Mat3d rotation;
  double scale = 1;
  Vec3d offset;
  int extent = 1;     ///< A power of two up to 128: instant-ngp's `aabb_scale`.
  Vec3d up{0, 0, 1};  ///< In the dataset's frame; for navigation only.

  Vec3d to_model(Vec3d point) const { return rotation * (point * scale + offset); }
  Vec3d to_dataset(Vec3d point) const { return (transpose(rotation) * point - offset) / scale; }
};

}  // namespace hashlight
