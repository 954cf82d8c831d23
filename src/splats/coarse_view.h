#pragma once

#include <cmath>

#include "hashlight/camera.h"
#include "math/scalar.h"

namespace hashlight::splats {

/// A camera whose pixels look through the centres of every nth pixel of a photo, across and down.
struct CoarseView {
  int stride = 1;
  int first_x = 0, first_y = 0;
  Camera camera;

  /// It has at least about `pixels`, unless the photo has fewer.
  CoarseView(const Camera& full, double pixels) : camera(full) {
    Intrinsics& k = camera.intrinsics;
    const double ratio = std::sqrt(1.0 * k.width * k.height / greater(pixels, 1.0));
    stride = clamp(static_cast<int>(ratio), 1, lesser(k.width, k.height));
    const auto thin = [&](int& size, float& focal, float& center) {
      const int first = (size - 1) % stride / 2;
      size = divide_up(size, stride);
      focal /= static_cast<float>(stride);
      center = (center - static_cast<float>(first) - 0.5F) / static_cast<float>(stride) + 0.5F;
      return first;
    };
    first_x = thin(k.width, k.fx, k.cx);
    first_y = thin(k.height, k.fy, k.cy);
  }

  int count() const { return camera.intrinsics.width * camera.intrinsics.height; }
  int photo_x(int pixel) const { return first_x + pixel % camera.intrinsics.width * stride; }
  int photo_y(int pixel) const { return first_y + pixel / camera.intrinsics.width * stride; }
};

}  // namespace hashlight::splats
