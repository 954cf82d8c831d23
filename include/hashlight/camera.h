#pragma once

#include <cstdint>
#include <optional>

#include "hashlight/vec.h"

namespace hashlight {

/// What the image plane's coordinates, ((x − cx)/fx, (y − cy)/fy), stand for. Below, r is their
/// length and θ the ray's angle from the axis.
enum class LensModel : std::uint8_t {
  kPinhole,       ///< r = tan θ.
  kOpenCv,        ///< The same, distorted by k1 to k6 (a ratio), p1, p2 and s1 to s4.
  kFieldOfView,   ///< r = atan(2·tan θ·tan(ω/2))/ω (Devernay and Faugeras).
  kFisheye,       ///< r = θ, distorted by k1 to k6 (a polynomial), p1, p2 and s1 to s4.
  kFisheye624,    ///< The same, but p and s act on what the k leave.
  kFTheta,        ///< θ = k0 + k1·r + k2·r² + k3·r³ + k4·r⁴.
  kPanorama,      ///< Longitude and latitude, in radians: the usual 360° photo.
  kEqualArea,     ///< Longitude and the sine of the latitude.
  kOrthographic,  ///< Where a ray along the axis starts, in the dataset's units.
};

/// How a lens bends rays. The coefficients k1 to s4 have OpenCV's names and meaning.
struct Lens {
  LensModel model = LensModel::kPinhole;
  float k1 = 0, k2 = 0, k3 = 0;
  float p1 = 0, p2 = 0;
  float k4 = 0, k5 = 0, k6 = 0;
  float s1 = 0, s2 = 0, s3 = 0, s4 = 0;
  float k0 = 0;
  float omega = 0;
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

/// When the pixel at the share (u, v) of the picture is exposed: from `start` + `across`·u +
/// `down`·v, for `open`. The camera is at its pose at time 0, and at its `Motion::end` at time 1.
struct Shutter {
  float start = 0, across = 0, down = 0, open = 0;
};

/// A camera's steady movement during one picture: a rolling shutter, motion blur or both.
struct Motion {
  Pose end;
  Shutter shutter;
};

struct Camera {
  Intrinsics intrinsics;
  Pose pose;
  std::optional<Motion> motion;
};

}  // namespace hashlight
