// The photos as training sees them.
#pragma once

#include <cstdint>

#include "camera/ray.h"
#include "image/pixel.h"
#include "train/depth_prior.h"
#include "train/photo_terms.h"

namespace hashlight {

/// A `DepthMap`, in host or device memory.
struct DepthView {
  const float* depths = nullptr;
  int width = 0, height = 0;
  float scale = 1;  ///< To the model's units.

  std::size_t count() const { return std::size_t{1} * width * height; }
  /// At shares of the width and height under 1; 0 if it is unknown.
  HL_HOST_DEVICE float at(float u, float v) const {
    if (width == 0) return 0;
    return scale *
           depths[static_cast<std::size_t>(v * height) * width + static_cast<int>(u * width)];
  }
};

/// A photo, or the part of it that is on the device: every `row_step`-th row from `first_row` on.
struct TrainingPhoto {
  RayCamera camera;
  const std::uint8_t* bytes = nullptr;  ///< Those of `first_row`.
  PixelFormat format;
  int first_row = 0, row_step = 1;
  int stored_step = 1;  ///< From one of these rows to the next in memory, in rows.

  DepthView depth;
  float clear_radius = 0;             ///< Space this near the camera is known to be empty.
  Vec3 gain{1, 1, 1};                 ///< From the field's colours to this photo's.
  float extra[kMaxExtraInputs] = {};  ///< The network's extra inputs for its rays.

  HL_HOST_DEVICE int rows() const {
    return divide_up(camera.intrinsics.height - first_row, row_step);
  }
  HL_HOST_DEVICE std::size_t row_bytes() const {
    return std::size_t{1} * camera.intrinsics.width * format.bytes_per_pixel();
  }
  HL_HOST_DEVICE const std::uint8_t* row(int number) const {
    return bytes + row_bytes() * stored_step * number;
  }
  /// What its rows take on a device, where they are aligned for the widest pixel.
  std::size_t packed_bytes() const { return round_up<std::size_t>(row_bytes() * rows(), 8); }

  /// How far along the ray of `pixel` its depth map has a surface; 0 if it does not know.
  HL_HOST_DEVICE float measured_distance(Vec2 pixel, const Ray& in_camera) const {
    const float along_axis =
        depth.at(pixel.x / camera.intrinsics.width, pixel.y / camera.intrinsics.height);
    return along_axis > 0 ? along_axis / depth_of(camera.intrinsics.lens, in_camera.direction) : 0;
  }
};

struct TrainingSet {
  const TrainingPhoto* photos = nullptr;
  int photo_count = 0;
  DepthPriorView priors;
  /// The recent squared error in each tile, [photo][kTilesPerPhoto]; see train/distractors.h.
  float* tile_errors = nullptr;
};

}  // namespace hashlight
