#pragma once

#include "hashlight/render.h"
#include "model/march.h"

namespace hashlight {

/// Everything that decides a rendered picture. A pixel is the mean over the passes of
/// `Segment::pixel`; its ray stops once the transmittance is under `options.min_transmittance`.
struct FramePlan {
  RayCamera camera;
  RenderOptions options;
  Stepper stepper;

  /// The ray of pixel (x, y) in pass number `pass`. Passes are spread evenly along the ray and over
  /// the pixel (by the R2 sequence), in the same way for all pixels, which keeps neighbours
  /// coherent.
  HL_HOST_DEVICE RayPath path(const Marcher& marcher, int x, int y, int pass) const {
    const auto across = [&](float stride) {
      const float position = 0.5F + (options.snap_to_pixel_centers ? 0 : stride * pass);
      return position - std::floor(position);
    };
    const Ray ray = camera.ray_through({x + across(0.75487767F), y + across(0.56984029F)});
    return marcher.enter(ray, (pass + 0.5F) / options.samples_per_pixel);
  }
};

}  // namespace hashlight
