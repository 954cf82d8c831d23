// Reading textures. All of a scene's texels lie in one array, and their gradients in another of the
// same layout.
#pragma once

#include "hashlight/mesh_scene.h"
#include "path_tracer/model/sampling.h"
#include "path_tracer/model/scheduling.h"

namespace hashlight::tracing {

template <typename T>
struct Uv {
  T u = 0, v = 0;
};

/// The two texels along one axis that a coordinate lies between.
template <typename T>
struct Taps {
  int low = 0, high = 0;
  T share_of_high = 0;

  HL_HOST_DEVICE Taps(T coordinate, int size, Wrap wrap, bool nearest) {
    if (wrap == Wrap::kRepeat) coordinate = coordinate - std::floor(detached(coordinate));
    if (wrap == Wrap::kMirror) {
      coordinate = magnitude(coordinate - 2 * std::floor(detached(coordinate) / 2 + 0.5F));
    }
    const T place = clamp<T>(coordinate, 0, 1) * static_cast<float>(size) - (nearest ? 0 : 0.5F);
    const float below = std::floor(detached(place));
    if (!nearest) share_of_high = place - below;
    const int first = clamp(static_cast<int>(below), -1, size - 1);
    const bool repeats = wrap == Wrap::kRepeat;
    low = first >= 0 ? first : (repeats ? size - 1 : 0);
    high = first + 1 < size ? first + 1 : (repeats ? 0 : size - 1);
  }
};

/// A value that may vary over a surface: a factor, times a texture if there is one.
struct alignas(16) Map {
  Vec3 factor;
  int width = 0, height = 0;  ///< 0 without a texture.
  /// The place of the first texel. Without a texture, that of the factor's gradient.
  std::uint32_t first = 0;
  Wrap wrap_u = Wrap::kRepeat, wrap_v = Wrap::kRepeat;
  bool nearest = false;

  HL_HOST_DEVICE bool has_texture() const { return width > 0; }

  /// Calls `visit(place, weight)` for each of the four texels that are mixed at `uv`.
  template <typename T, typename Visit>
  HL_HOST_DEVICE void each_tap(Uv<T> uv, const Visit& visit) const {
    const Taps<T> x(uv.u, width, wrap_u, nearest);
    const Taps<T> y(uv.v, height, wrap_v, nearest);
    const std::uint32_t above = first + y.low * width, below = first + y.high * width;
    visit(above + x.low, (1 - x.share_of_high) * (1 - y.share_of_high));
    visit(above + x.high, x.share_of_high * (1 - y.share_of_high));
    visit(below + x.low, (1 - x.share_of_high) * y.share_of_high);
    visit(below + x.high, x.share_of_high * y.share_of_high);
  }

  HL_HOST_DEVICE Vec3 at(const Texel* texels, Uv<float> uv) const { return mixed(texels, uv); }
  HL_OUT_OF_LINE Vector3<Dual> at(const Texel* texels, Uv<Dual> uv) const {
    return mixed(texels, uv);
  }

  HL_HOST_DEVICE float alpha_at(const Texel* texels, Uv<float> uv) const {
    if (!has_texture()) return 1;
    float sum = 0;
    each_tap(uv, [&](std::uint32_t place, float weight) { sum += texels[place].alpha * weight; });
    return sum;
  }

 private:
  template <typename T>
  HL_HOST_DEVICE Vector3<T> mixed(const Texel* texels, Uv<T> uv) const {
    if (!has_texture()) return factor.as<T>();
    Vector3<T> sum;
    each_tap(uv, [&](std::uint32_t place, T weight) {
      const Texel texel = texels[place];
      sum += texel.rgb.as<T>() * weight;
    });
    return sum * factor.as<T>();
  }
};

}  // namespace hashlight::tracing
