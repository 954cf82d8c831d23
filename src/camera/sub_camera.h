// Cameras that see all or a part of what another does.
#pragma once

#include "hashlight/camera.h"

namespace hashlight {

/// The same view in another number of pixels.
Camera resized(Camera camera, int width, int height);

/// The rectangle of pixels that starts at (`left`, `top`).
Camera part_of(Camera camera, int left, int top, int width, int height);

/// How long, in the dataset's units, something at `depth` is if it covers this many pixels.
double length_of_pixels(const Intrinsics& intrinsics, double pixels, double depth);

/// Band number `index` of `count` that share the rows evenly, and its first row.
struct Band {
  Camera camera;
  int top = 0;
};
Band band_of(const Camera& camera, int index, int count);

}  // namespace hashlight
