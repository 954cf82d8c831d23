// Compositing footprints into a pixel, and the gradient of that. Both go from front to back.
#pragma once

#include "hashlight/picture.h"
#include "splats/model/projection.h"

namespace hashlight::splats {

inline constexpr float kMaxAlpha = 0.99F;
/// A pixel ends before the splat that would take its transmittance under this.
inline constexpr float kLeastTransmittance = 1e-4F;

/// A pixel's centre as a footprint sees it.
struct Offset {
  Vec2 slope;              ///< The gradient of log alpha with respect to the footprint's centre.
  float squared_distance;  ///< Mahalanobis.

  HL_HOST_DEVICE Offset(const Footprint& f, Vec2 pixel) {
    const float y = pixel.y - f.center.y;
    const float x = pixel.x - f.center.x + f.shear * y;
    slope = {f.xx * x, f.shear * (f.xx * x) + f.yy * y};
    squared_distance = (f.xx * x) * x + (f.yy * y) * y;
  }
};

/// The share of the light from behind that still reaches a pixel.
struct Transmittance {
  float value = 1;
  bool open = true;  ///< Whether further splats count.

  /// Passes through a footprint, and returns its alpha there, or 0 if it does not count.
  HL_HOST_DEVICE float pass(const Footprint& f, const Offset& at) {
    if (!open || at.squared_distance > f.cutoff) return 0;
    const float alpha = lesser(f.opacity * std::exp(-0.5F * at.squared_distance), kMaxAlpha);
    const float behind = value * (1 - alpha);
    open = behind >= kLeastTransmittance;
    if (!open) return 0;
    value = behind;
    return alpha;
  }
};

struct PixelBlend {
  Transmittance light;
  Vec3 color;
  float depth = 0;  ///< Of the splat that takes the transmittance to a half; 0 if none does.

  HL_HOST_DEVICE void add(const Footprint& f, Vec2 pixel, float min_transmittance) {
    const float before = light.value;
    const float alpha = light.pass(f, Offset(f, pixel));
    if (alpha == 0) return;
    color += f.color * (before * alpha);
    if (before > 0.5F && light.value <= 0.5F) depth = f.depth;
    light.open = light.value >= min_transmittance;
  }

  HL_HOST_DEVICE Rgba rgba() const { return {color, 1 - light.value}; }
};

/// Walks through the same footprints again. It knows the finished pixel, so what lies behind a
/// splat is that less what lay in front, and nothing needs to be kept from the first walk.
struct PixelBackward {
  Transmittance light;
  Vec3 d_color;
  float behind = 0;  ///< The light that is still to come, background included, times its gradient.

  HL_HOST_DEVICE void add(const Footprint& f, Vec2 pixel, FootprintGradient& sum) {
    const Offset at(f, pixel);
    const float before = light.value;
    const float alpha = light.pass(f, at);
    if (alpha == 0) return;
    const float weight = before * alpha;
    const float own = weight * dot(f.color, d_color);
    behind -= own;
    const float d_log_alpha = alpha < kMaxAlpha ? own - behind * alpha / (1 - alpha) : 0;
    const Vec2 d_center = at.slope * d_log_alpha;
    sum.color += d_color * weight;
    sum.log_opacity += d_log_alpha;
    sum.center = {sum.center.x + d_center.x, sum.center.y + d_center.y};
    sum.xx += d_center.x * at.slope.x;
    sum.xy += d_center.x * at.slope.y;
    sum.yy += d_center.y * at.slope.y;
    sum.weight += weight;
    sum.pull = {sum.pull.x + std::abs(d_center.x), sum.pull.y + std::abs(d_center.y)};
  }
};

}  // namespace hashlight::splats
