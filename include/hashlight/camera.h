#pragma once

#include <cstdint>

#include "hashlight/vec.h"

namespace hashlight {

enum class LensModel : std::uint8_t { kPinhole, kOpenCv };

/// How a lens bends rays. The coefficients have OpenCV's names and meaning.
struct Lens {
  LensModel model = LensModel::kPinhole;
  float k1 = 0, k2 = 0, k3 = 0;
  float p1 = 0, p2 = 0;
};

/// The map between pixels and directions. Pixel (i, j) from the top left has its centre at
/// (i + ½, j + ½); all lengths are in pixels.
struct Intrinsics {
  int width = 0, height = 0;
  float fx = 0, fy = 0;
  float cx = 0, cy = 0;
  Lens lens;
};

/// Camera to world, in the dataset's units and axes. The camera has x right and y up, and looks
/// along −z.
struct Pose {
  Mat3d rotation;
  Vec3d position;
};

struct Camera {
  Intrinsics intrinsics;
  Pose pose;
};

}  // namespace hashlight
