// From a splat to its footprint in a picture, and back for the gradient (Kerbl et al., "3D Gaussian
// Splatting for Real-Time Radiance Field Rendering", 2023).
#pragma once

#include "splats/model/gaussian.h"
#include "splats/model/view.h"

namespace hashlight::splats {

/// Added to the variance of every footprint, in square pixels.
inline constexpr float kDilation = 0.3F;
/// A splat adds nothing to a pixel where its alpha is less.
inline constexpr float kMinAlpha = 1.0F / 255;

/// A splat in a picture. At the offset (x, y) from its centre, the squared Mahalanobis distance is
/// `xx`·(x + `shear`·y)² + `yy`·y². Unlike the usual conic, this form stays accurate for needles.
struct alignas(16) Footprint {
  Vec2 center;
  float xx = 0, shear = 0, yy = 0;
  float cutoff = 0;  ///< The squared distance at which alpha falls to `kMinAlpha`.
  float opacity = 0;
  float depth = 0;
  Vec3 color;
};

/// The loss's gradient for a footprint, and three measures of its use, all summed over pixels.
struct alignas(16) FootprintGradient {
  static constexpr int kCount = 12;

  Vec3 color;
  float log_opacity = 0;
  Vec2 center;
  float xx = 0, xy = 0, yy = 0;  ///< Twice the gradient for each entry of the covariance.
  float weight = 0;              ///< The light that the splat gave to the picture, in pixels.
  float error = 0;               ///< The same, with each pixel weighted by its error.
  /// `log_opacity` without its signs, so that opposite wishes add up (after Ye et al., "AbsGS",
  /// 2024).
  float strain = 0;
};
static_assert(sizeof(FootprintGradient) == FootprintGradient::kCount * sizeof(float));

/// Fills in all but the colour. Returns false if the splat cannot show in this view.
HL_HOST_DEVICE bool project_shape(const SplatView& view, const SplatShape& shape, Footprint& out) {
  const Vec3 point = view.to_camera(shape.position);
  out.depth = depth_of(view.intrinsics.lens, point);
  out.opacity = opacity_of(shape.opacity_logit);
  if (!(out.depth > view.near && out.opacity > kMinAlpha && view.keeps(shape.position))) {
    return false;
  }
  Linearized lens;
  if (!view.linearize(point, lens)) return false;

  const Mat3 onto_axes = transpose(axes_of(shape));
  const Vec3 u = onto_axes * (view.rotation * lens.along_x);
  const Vec3 v = onto_axes * (view.rotation * lens.along_y);
  const Vec3 area = cross(u, v);
  const float determinant = dot(area, area) + kDilation * (dot(u, u) + dot(v, v) + kDilation);
  const float variance_y = dot(v, v) + kDilation;
  out.center = lens.pixel;
  out.xx = variance_y / determinant;
  out.shear = -dot(u, v) / variance_y;
  out.yy = 1 / variance_y;
  out.cutoff = 2 * std::log(out.opacity / kMinAlpha);
  return determinant < 1e30F && std::abs(out.center.x) + std::abs(out.center.y) < 1e9F;
}

/// Splats are blended in the order of this key, which has 19 bits for each doubling of the depth.
/// Three passes of a radix sort cover it.
inline constexpr int kDepthBits = 24;
inline constexpr std::uint32_t kHiddenKey = (1U << kDepthBits) - 1;
HL_HOST_DEVICE std::uint32_t depth_key(const SplatView& view, const Footprint& footprint) {
  return lesser((float_bits(footprint.depth) - float_bits(view.near)) >> 4, kHiddenKey - 1);
}

HL_HOST_DEVICE Vec3 direction_to(const SplatView& view, const SplatShape& shape) {
  return normalize(shape.position - view.position);
}

/// The gradient for a splat. That for harmonic k is `color` times harmonic k of `direction`.
struct SplatGradient {
  SplatShape shape;
  Vec3 color;
  Vec3 direction;
};

/// `color` is that of the splat's footprint.
HL_HOST_DEVICE SplatGradient project_backward(const SplatView& view, const SplatShape& shape,
                                              const SplatColors& colors, Vec3 color,
                                              const FootprintGradient& d) {
  const Vec3 point = view.to_camera(shape.position);
  Linearized lens;
  view.linearize(point, lens);
  const Vec3 along_x = view.rotation * lens.along_x;
  const Vec3 along_y = view.rotation * lens.along_y;
  const Mat3 axes = axes_of(shape);
  const Vec3 u = transpose(axes) * along_x;
  const Vec3 v = transpose(axes) * along_y;
  const Vec3 d_u = u * d.xx + v * d.xy;
  const Vec3 d_v = u * d.xy + v * d.yy;
  const Vec3 d_along_x = axes * d_u;
  const Vec3 d_along_y = axes * d_v;

  SplatGradient out;
  out.shape.opacity_logit = d.log_opacity * (1 - opacity_of(shape.opacity_logit));
  out.shape.log_scale = u * d_u + v * d_v;
  // The gradient for a small turn of the splat is a torque, which maps to its quaternion.
  const Vec3 torque = cross(d_along_x, along_x) + cross(d_along_y, along_y);
  out.shape.rotation = after({0, torque * (2 / squared_length(shape.rotation))}, shape.rotation);
  const Mat3 to_camera = transpose(view.rotation);
  out.shape.position =
      view.rotation * view.linearize_backward(
                          point, lens, {d.center, to_camera * d_along_x, to_camera * d_along_y});

  out.color = d.color * each(color, [](float value) { return value > 0 ? 1.0F : 0.0F; });
  out.direction = direction_to(view, shape);
  if (view.degree > 0) {
    const Vec3 d_direction = color_backward(colors, out.direction, out.color);
    out.shape.position +=
        (d_direction - out.direction * dot(d_direction, out.direction)) / length(point);
  }
  return out;
}

}  // namespace hashlight::splats
