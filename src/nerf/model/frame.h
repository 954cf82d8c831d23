#pragma once

#include "hashlight/field.h"
#include "image/tone.h"
#include "nerf/model/composite.h"
#include "nerf/model/march.h"

namespace hashlight {

/// What a ray finds besides colour. It is the sum over the ray's samples.
struct RayMeasures {
  float distance = 0;  ///< To the surface; 0 if there is none.
  float samples = 0;

  /// Measures travel in a frame's colour channels.
  HL_HOST_DEVICE Rgba packed() const { return {{distance, samples, 0}, 0}; }
  static RayMeasures unpack(const Rgba& pixel) { return {pixel.rgb.x, pixel.rgb.y}; }
};

/// Everything that decides a rendered picture. A pixel is the mean over the passes of `pixel()`;
/// its ray stops once the transmittance is under `options.min_transmittance`.
struct FramePlan {
  RayCamera camera;
  RenderOptions options;  ///< With lengths in the model's units. Backends ignore the mode.
  Stepper stepper;
  RayBox crop;
  Vec3 gain{1, 1, 1};     ///< The exposure that the capture's camera would have chosen.
  bool measures = false;  ///< The frame holds `RayMeasures` in place of colours.
  float surface_transmittance = kSurfaceTransmittance;  ///< Where they take the surface to be.

  /// The ray of pixel (x, y) in pass number `pass`. Passes are spread evenly along the ray and over
  /// the pixel (by the R2 sequence), in the same way for all pixels, which keeps neighbours
  /// coherent. Over the lens and the exposure each pixel has its own order, as a shared one would
  /// show as sharp copies of the scene.
  HL_HOST_DEVICE RayPath path(const Marcher& marcher, int x, int y, int pass) const {
    const auto fraction = [](float value) { return value - std::floor(value); };
    const float spread = options.snap_to_pixel_centers ? 0 : static_cast<float>(pass);
    const Vec2 point{x + fraction(0.5F + 0.75487767F * spread),
                     y + fraction(0.5F + 0.56984029F * spread)};
    const float share = (pass + 0.5F) / options.samples_per_pixel;

    Ray ray = camera.ray_in_camera(point);
    float instant = 0.5F;
    if (options.samples_per_pixel > 1) {
      Random random(x, y);
      instant = fraction(share + random.uniform());
      const float turns = fraction(0.618034F * pass + random.uniform());
      if (options.aperture > 0 && ray.exists()) ray = defocused(ray, std::sqrt(share), turns);
    }
    ray = camera.to_model(ray, point, instant);
    return marcher.enter(ray, share, crop.span(ray));
  }

  /// `before` and `after` are transmittances. A sample stands for the step around it.
  HL_HOST_DEVICE RayMeasures measure(const PathSample& at, float thickness, float before,
                                     float after) const {
    if (before < surface_transmittance || after >= surface_transmittance) return {0, 1};
    const float share = std::log(before / surface_transmittance) / thickness;
    return {greater(at.distance + (share - 0.5F) * at.length, 1e-6F), 1};
  }

  /// What a finished ray adds to the frame. Its samples have added their measures already.
  HL_HOST_DEVICE Rgba pixel(const Segment& total) const {
    const Rgba plain = total.pixel(options.min_transmittance);
    if (measures) return {{}, plain.alpha};
    return toned({plain.rgb * gain, plain.alpha}, options.exposure, options.tone_curve);
  }

  /// Where a camera-space ray meets the plane of focus.
  HL_HOST_DEVICE float distance_to_focus(const Ray& ray) const {
    return options.focus_distance / depth_of(camera.intrinsics.lens, ray.direction);
  }

 private:
  /// Starts a camera-space ray at a point of the lens, given in polar form on the unit disc.
  HL_HOST_DEVICE Ray defocused(const Ray& ray, float radius, float turns) const {
    const Vec3 rim{std::cos(2 * kPi * turns), std::sin(2 * kPi * turns), 0};
    const Vec3 origin = ray.origin + rim * (radius * options.aperture);
    return {origin, normalize(ray.at(distance_to_focus(ray)) - origin)};
  }
};

}  // namespace hashlight
