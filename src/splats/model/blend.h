// Compositing footprints into a pixel, and the gradient of that. Both go from front to back.
#pragma once

#include "hashlight/picture.h"
#include "splats/model/projection.h"

namespace hashlight::splats {

inline constexpr float kMaxAlpha = 0.99F;
/// A pixel ends before the splat that would take its transmittance under this.
inline constexpr float kLeastTransmittance = 1e-4F;

/// What a pixel gets from a footprint, and what it asks of it.
struct Share {
  float weight = 0;  ///< Of the footprint's colour in the pixel.
  float d_log_alpha = 0;
};

/// Sums over the pixels of a tile, for one footprint. Each is a factor that belongs to the pixel
/// times a part of its `Share`, so those of many footprints make a product of two matrices.
struct alignas(16) TileSums {
  static constexpr int kHalf = 6;

  float one = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;  ///< Times `Share::d_log_alpha`.
  Vec3 color;                   ///< The pixel's gradient, times `Share::weight`.
  float weight = 0, error = 0;  ///< Also times that.
  float strain = 0;             ///< Times the size of `Share::d_log_alpha`.

  HL_HOST_DEVICE static TileSums factors_of(Vec2 at, Vec3 d_color, float error) {
    return {1, at.x, at.y, at.x * at.x, at.x * at.y, at.y * at.y, d_color, 1, error, 1};
  }

  void add(const TileSums& f, Share share) {
    const auto [w, d] = share;
    *this = {one + f.one * d,     x + f.x * d,
             y + f.y * d,         xx + f.xx * d,
             xy + f.xy * d,       yy + f.yy * d,
             color + f.color * w, weight + f.weight * w,
             error + f.error * w, strain + f.strain * std::abs(d)};
  }
};

/// A footprint as one tile sees it. At the pixel (x, y) from the tile's middle, the binary
/// logarithm of its alpha is `peak` − u² − v².
struct alignas(16) Stamp {
  Vec3 u;  ///< The factors of x, y and 1.
  float peak = -1e30F;
  Vec3 color;
  float v_y = 0, v_1 = 0;
  float depth = 0;

  HL_HOST_DEVICE static Stamp of(const Footprint& f, Vec2 middle) {
    const float x = middle.x - f.center.x, y = middle.y - f.center.y;
    const float down = std::sqrt(f.yy / kLog4);
    return {.u = Vec3{1, f.shear, x + f.shear * y} * std::sqrt(f.xx / kLog4),
            .peak = std::log2(f.opacity),
            .color = f.color,
            .v_y = down,
            .v_1 = down * y,
            .depth = f.depth};
  }

  HL_HOST_DEVICE float log2_alpha(Vec2 at) const {
    return (peak - square(v_y * at.y + v_1)) - square(u.x * at.x + (u.y * at.y + u.z));
  }

  HL_HOST_DEVICE FootprintGradient gradient(const TileSums& s) const {
    // The slopes of log alpha in the footprint's centre are linear in x, y and 1, as u and v are.
    const Vec3 slope_x = u * (kLog4 * u.x);
    const Vec3 slope_y = (u * u.y + Vec3{0, v_y, v_1} * v_y) * kLog4;
    const Mat3 moments{{s.xx, s.xy, s.x}, {s.xy, s.yy, s.y}, {s.x, s.y, s.one}};
    const Vec3 by_x = moments * slope_x, by_y = moments * slope_y;
    return {.color = s.color,
            .log_opacity = s.one,
            .center = {by_x.z, by_y.z},
            .xx = dot(by_x, slope_x),
            .xy = dot(by_x, slope_y),
            .yy = dot(by_y, slope_y),
            .weight = s.weight,
            .error = s.error,
            .strain = s.strain};
  }

  static constexpr float kLog4 = 1.38629436F;
};

/// The share of the light from behind that still reaches a pixel.
struct Transmittance {
  float value = 1;
  float least = kLeastTransmittance;  ///< No further splat counts under this.

  HL_HOST_DEVICE static Transmittance of(const SplatView& view) {
    return {1, greater(view.min_transmittance, kLeastTransmittance)};
  }

  HL_HOST_DEVICE bool is_open() const { return value >= least; }

  /// Passes through a footprint, and returns the weight of its colour.
  HL_HOST_DEVICE float pass(const Stamp& stamp, Vec2 at) {
    constexpr float kLog2MinAlpha = -7.99435344F;
    const float log2_alpha = stamp.log2_alpha(at);
    const bool counts = log2_alpha >= kLog2MinAlpha && is_open();
    const float weight = counts ? value * std::fmin(std::exp2(log2_alpha), kMaxAlpha) : 0;
    value -= weight;
    return value >= kLeastTransmittance ? weight : 0;
  }
};

struct ColorPixel {
  Transmittance light;
  Rgba sum{};

  HL_HOST_DEVICE void add(const Stamp& stamp, Vec2 at) {
    const float weight = light.pass(stamp, at);
    sum = {sum.rgb + stamp.color * weight, sum.alpha + weight};
  }
};

struct DepthPixel {
  Transmittance light;
  float sum =
      0;  ///< The depth of the splat that takes the transmittance to a half; 0 if none does.

  HL_HOST_DEVICE void add(const Stamp& stamp, Vec2 at) {
    const float before = light.value;
    light.pass(stamp, at);
    if (before > 0.5F && light.value <= 0.5F) sum = stamp.depth;
  }
};

/// Walks through the same footprints again. It knows the finished pixel, so what lies behind a
/// splat is that less what lay in front, and nothing needs to be kept from the first walk. As in
/// the original model, the gradient ignores `kMaxAlpha`.
struct BackwardPixel {
  Transmittance light;
  Vec3 d_color;
  float behind = 0;  ///< The light that is still to come, background included, times its gradient.
  float error = 0;   ///< The distance between the pixel's colour and the photo's.

  HL_HOST_DEVICE Share add(const Stamp& stamp, Vec2 at) {
    const float weight = light.pass(stamp, at);
    const float own = dot(stamp.color, d_color);
    behind -= weight * own;
    return {weight, weight * (own - behind / light.value)};
  }
};

}  // namespace hashlight::splats
