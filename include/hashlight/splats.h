// 3D Gaussian splats (Kerbl et al., 2023) as plain data.
#pragma once

#include <vector>

#include "hashlight/vec.h"

namespace hashlight {

/// The highest degree of a splat's spherical harmonics.
inline constexpr int kMaxSplatDegree = 3;
/// The most splats that a model or a file may have.
inline constexpr int kMaxSplats = 50'000'000;

/// The number of spherical harmonics up to `degree`.
HL_HOST_DEVICE constexpr int harmonics_up_to(int degree) { return (degree + 1) * (degree + 1); }

/// The rotation of the quaternion w + xi + yj + zk, which may have any length but 0.
struct SplatRotation {
  float w = 1;
  Vec3 xyz;
};

struct alignas(16) SplatShape {
  Vec3 position;
  float opacity_logit = 0;
  SplatRotation rotation;
  Vec3 log_scale;  ///< Of the standard deviation along each of its axes.
};

/// The sRGB-encoded colour is ½ plus the sum of these times the real spherical harmonics of the
/// direction from the camera to the splat.
struct alignas(16) SplatColors {
  Vec3 harmonics[harmonics_up_to(kMaxSplatDegree)];
};

struct Splat {
  SplatShape shape;
  SplatColors colors;
};

/// Splats in the dataset's units and axes.
struct SplatCloud {
  std::vector<Splat> splats;
  int degree = 0;  ///< Harmonics above it are zero.
};

}  // namespace hashlight
