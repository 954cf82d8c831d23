// From what a file says about a camera to one that can be used. Errors hold the cause and the
// remedy; the caller adds the frame.
#pragma once

#include <cstdint>
#include <optional>

#include "hashlight/camera.h"

namespace hashlight {

struct StatedFocal {
  enum Unit : std::uint8_t {
    kPixels,
    kSides,        ///< Of the photo, along the same axis.
    kFieldOfView,  ///< In radians.
  };

  double value = 0;
  Unit unit = kPixels;
};

/// Intrinsics with gaps, for a photo of the stated size, which may since have been resized. One
/// focal length is required, and serves for both axes if it is alone.
struct StatedIntrinsics {
  std::optional<double> width, height;
  std::optional<StatedFocal> focal_x, focal_y;
  std::optional<double> cx, cy;
  Lens lens;
  double zoom = 1;  ///< Multiplies the focal lengths, whatever their unit.
};

/// Whether a photo of this size could be the stated one, resized and rounded to whole pixels.
bool has_stated_shape(const StatedIntrinsics& stated, int width, int height);

/// The intrinsics of a photo of this size after `downscaled(photo, downscale)`.
Intrinsics fit_intrinsics(const StatedIntrinsics& stated, int width, int height, int downscale);

/// A 360° photo of either kind, which needs no focal length.
StatedIntrinsics whole_sphere(LensModel model, std::optional<double> width,
                              std::optional<double> height);

/// `lens`, or a pinhole if that is all it amounts to.
Lens simplified(const Lens& lens);

/// The pose with these camera axes, less any scale in them. Throws unless they are at right angles.
Pose pose_from_axes(Mat3d axes, Vec3d position);

}  // namespace hashlight
