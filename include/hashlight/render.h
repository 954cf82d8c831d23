// What a picture is to show, and what else a render can tell.
#pragma once

#include <cstdint>
#include <vector>

#include "hashlight/vec.h"

namespace hashlight {

/// All but the first are false-colour views, for people to look at; `SurfaceMap` has the numbers.
enum class RenderMode : std::uint8_t {
  kColor,
  kDepth,
  kNormals,
  kPositions,
  kOpacity,
  kCost,        ///< The samples that each ray takes.
  kSlice,       ///< The field on the plane at `focus_distance`.
  kOccupancy,   ///< The cells that rays take samples in.
  kActivation,  ///< One `neuron` of one `layer`, on the visible surface.
};

/// How linear light is squeezed into the range of a screen.
enum class ToneCurve : std::uint8_t { kNone, kAces, kHable, kReinhard };

/// Lengths are in the dataset's units.
struct RenderOptions {
  int samples_per_pixel = 1;
  /// Sends every sample through the pixel's centre, so that they differ only along the ray.
  bool snap_to_pixel_centers = true;
  /// A ray stops once less than this share of light gets through, or than the model was trained
  /// with.
  float min_transmittance = 1e-4F;
  /// Multiplies the model's step along rays: larger is faster and coarser.
  float step_scale = 1;

  /// The lens's radius. It blurs what is off the plane of focus, given several samples a pixel.
  float aperture = 0;
  float focus_distance = 1;
  float exposure = 0;  ///< In stops.
  ToneCurve tone_curve = ToneCurve::kNone;

  RenderMode mode = RenderMode::kColor;
  int layer = 0, neuron = 0;  ///< See `Testbed::layer_sizes`.

  /// Whether to draw a field's sky. Without it, those pixels are transparent.
  bool sky = true;

  bool operator==(const RenderOptions&) const = default;
};

/// Where each pixel's ray meets the surface, which is where half of its light has been absorbed.
/// The arrays hold rows from the top, in the dataset's units and axes.
struct SurfaceMap {
  int width = 0, height = 0;
  /// Along the camera's axis; along the ray for a lens that sees sideways (fisheye, f-theta and
  /// panoramas). 0 where the ray meets nothing.
  std::vector<float> depths;
  std::vector<Vec3d> points;
  std::vector<Vec3> normals;  ///< Of unit length and facing the camera; zero where nothing is met.
};

/// A box of any orientation, in the dataset's units and axes.
struct CropBox {
  Vec3d center;
  Vec3d size{1, 1, 1};  ///< Along each of `axes`.
  Mat3d axes;           ///< A rotation.

  bool contains(Vec3d point) const {
    const Vec3d local = transpose(axes) * (point - center) * 2;
    return std::abs(local.x) <= size.x && std::abs(local.y) <= size.y &&
           std::abs(local.z) <= size.z;
  }
};

}  // namespace hashlight
