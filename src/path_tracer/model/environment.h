// A latitude-longitude map as a light. A row is drawn from the marginal distribution, a texel from
// that row's conditional one, and a direction uniformly within the texel.
#pragma once

#include "path_tracer/model/texture.h"

namespace hashlight::tracing {

struct EnvironmentView {
  int width = 1, height = 1;
  Mat3 to_map;                          ///< Into the frame where +z is up.
  const AliasEntry* rows = nullptr;     ///< [height]
  const AliasEntry* columns = nullptr;  ///< [height][width]
  const float* densities = nullptr;     ///< [height][width], per solid angle.

  struct Sample {
    Vec3 direction;
    Uv<float> uv;
    float pdf = 0;
  };

  /// The height on the unit sphere at which a row starts.
  HL_HOST_DEVICE float top_of(std::uint32_t row) const {
    return std::cos(kPi * static_cast<float>(row) / static_cast<float>(height));
  }

  HL_HOST_DEVICE Uv<float> uv_towards(Vec3 direction) const {
    const Vec3 d = to_map * direction;
    return {0.5F - std::atan2(d.y, d.x) / (2 * kPi), latitude(d.z)};
  }

  HL_HOST_DEVICE int texel_at(Uv<float> uv) const {
    const int x = clamp(static_cast<int>(uv.u * static_cast<float>(width)), 0, width - 1);
    const int y = clamp(static_cast<int>(uv.v * static_cast<float>(height)), 0, height - 1);
    return y * width + x;
  }

  HL_HOST_DEVICE Sample towards(Vec3 direction) const {
    const Uv<float> uv = uv_towards(direction);
    return {direction, uv, densities[texel_at(uv)]};
  }

  HL_HOST_DEVICE Sample sample(Random& random) const {
    const std::uint32_t y = sample_table(rows, height, random);
    const std::uint32_t row = y * width;
    const std::uint32_t x = sample_table(columns + row, width, random);
    const float u = (static_cast<float>(x) + random.uniform()) / static_cast<float>(width);
    const float z = mix(top_of(y), top_of(y + 1), random.uniform());
    return {transpose(to_map) * on_sphere(z, 1 - u), {u, latitude(z)}, densities[row + x]};
  }

 private:
  HL_HOST_DEVICE static float latitude(float z) { return std::acos(clamp(z, -1.0F, 1.0F)) / kPi; }
};

}  // namespace hashlight::tracing
