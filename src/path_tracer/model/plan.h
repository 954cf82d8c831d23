// Everything that decides a picture, and the rays that start its paths.
#pragma once

#include "hashlight/path_tracer.h"
#include "path_tracer/model/scene_view.h"

namespace hashlight::tracing {

struct Pixel {
  int x = 0, y = 0;
  int index = -1;  ///< In rows from the top; negative for none.
};

/// A camera ray, and the random numbers for the rest of its path.
struct PathStart {
  Ray ray;
  Random random;
};

HL_OUT_OF_LINE Ray ray_in_camera(const RayCamera& camera, Vec2 pixel) {
  return camera.ray_in_camera(pixel);
}
HL_OUT_OF_LINE Ray ray_in_scene(const RayCamera& camera, Ray ray, Vec2 pixel, float instant) {
  const Ray placed = camera.to_model(ray, pixel, instant);
  return is_finite(placed.direction) ? placed : Ray{};
}

struct Plan {
  SceneView scene;
  RayCamera camera;
  TraceOptions options;
  bool snap_to_pixel_centers = false;
  /// Replay divides by each bounce's weight, so it raises darker albedos to this.
  float least_albedo = 0;
  /// The samples of each pixel that one launch takes.
  int first_sample = 0, end_sample = 0;

  /// Work comes in tiles of 8 × 4 pixels, so that neighbouring threads trace similar rays.
  HL_HOST_DEVICE std::uint32_t work_items() const {
    return 32U * divide_up(camera.intrinsics.width, 8) * divide_up(camera.intrinsics.height, 4);
  }
  HL_HOST_DEVICE Pixel pixel_of(std::uint32_t item) const {
    const int width = camera.intrinsics.width, across = divide_up(width, 8);
    const auto tile = static_cast<int>(item / 32), lane = static_cast<int>(item % 32);
    const int x = tile % across * 8 + lane % 8, y = tile / across * 4 + lane / 8;
    return {x, y, x < width && y < camera.intrinsics.height ? y * width + x : -1};
  }

  HL_HOST_DEVICE float sample_weight() const {
    return 1 / static_cast<float>(options.samples_per_pixel);
  }

  /// Different `stream`s give independent numbers.
  HL_HOST_DEVICE Random random(std::uint32_t item, int sample, std::uint32_t stream = 0) const {
    return {scramble(scramble(options.seed) + stream) + sample, item};
  }

  /// A pixel's samples follow the R2 sequence from a random start.
  HL_HOST_DEVICE PathStart start(Pixel pixel, int sample) const {
    Random shift = random(pixel.index, -1);
    const auto offset = [&](std::uint32_t step) {
      const std::uint32_t bits = shift.bits() + step * static_cast<std::uint32_t>(sample);
      return snap_to_pixel_centers ? 0.5F : static_cast<float>(bits >> 8) * 0x1p-24F;
    };
    const Vec2 point{static_cast<float>(pixel.x) + offset(0xc13fa9a9U),
                     static_cast<float>(pixel.y) + offset(0x91e10da5U)};
    Random numbers = random(pixel.index, sample);
    Ray ray = ray_in_camera(camera, point);
    if (options.aperture > 0 && ray.exists()) {
      const Vec3 on_disc = sample_cosine(uniform2(numbers));
      const Vec3 origin = ray.origin + Vec3{on_disc.x, on_disc.y, 0} * options.aperture;
      const float to_focus =
          options.focus_distance / depth_of(camera.intrinsics.lens, ray.direction);
      ray = {origin, unit(ray.at(to_focus) - origin)};
    }
    ray = ray_in_scene(camera, ray, point, numbers.uniform());
    return {ray, numbers};
  }
};

}  // namespace hashlight::tracing
