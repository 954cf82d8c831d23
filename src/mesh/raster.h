#pragma once

#include <array>

#include "math/scalar.h"

namespace hashlight {

/// The mean of a triangle's corner values, by barycentric `weights`.
template <typename T>
T blend(Vec3 weights, const T& a, const T& b, const T& c) {
  return a * weights.x + b * weights.y + c * weights.z;
}

/// A triangle on a picture, whose pixel (x, y) has its centre at (x + ½, y + ½).
struct FlatTriangle {
  std::array<Vec2, 3> corners;

  /// Calls `visit(x, y, centre)` for the picture's pixels within `margin` of the triangle's box.
  template <typename Visit>
  void each_near(int width, int height, float margin, const Visit& visit) const {
    const auto& [a, b, c] = corners;
    const auto range = [&](Vec3 values, int size) {
      const auto limit = static_cast<float>(size);
      return std::array{
          static_cast<int>(clamp(min_component(values) - margin + 0.5F, 0.0F, limit)),
          static_cast<int>(clamp(max_component(values) + margin + 0.5F, 0.0F, limit))};
    };
    const auto [left, right] = range({a.x, b.x, c.x}, width);
    const auto [top, bottom] = range({a.y, b.y, c.y}, height);
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) visit(x, y, Vec2{x + 0.5F, y + 0.5F});
    }
  }

  /// Calls `visit(x, y)` for the pixels whose centres are within `reach` of the triangle along both
  /// axes. With a reach of 1, those are the ones that bilinear filtering reads.
  template <typename Visit>
  void each_within(int width, int height, float reach, const Visit& visit) const {
    const Vec3 ys{corners[0].y, corners[1].y, corners[2].y};
    const auto pixel = [](float at, int size) {
      return static_cast<int>(clamp(at + 0.5F, 0.0F, static_cast<float>(size)));
    };
    const int bottom = pixel(max_component(ys) + reach, height);
    for (int y = pixel(min_component(ys) - reach, height); y < bottom; ++y) {
      float left = 1e30F, right = -1e30F;
      for (int from = 0, to = 2; from < 3; to = from++) {
        const Vec2 a = corners[from], b = corners[to];
        const float low = greater(lesser(a.y, b.y), y + 0.5F - reach);
        const float high = lesser(greater(a.y, b.y), y + 0.5F + reach);
        if (low > high) continue;
        for (const float level : {low, high}) {
          const float x = a.y == b.y ? a.x : mix(a.x, b.x, (level - a.y) / (b.y - a.y));
          left = lesser(left, x);
          right = greater(right, x);
        }
      }
      for (int x = pixel(left - reach, width); x < pixel(right + reach, width); ++x) visit(x, y);
    }
  }

  /// The barycentric weights of a point. All are positive inside; all are −1 if there is no inside.
  Vec3 weights(Vec2 p) const {
    const auto area = [&](Vec2 u, Vec2 v) {
      return (u.x - p.x) * (v.y - p.y) - (u.y - p.y) * (v.x - p.x);
    };
    const auto& [a, b, c] = corners;
    const Vec3 areas{area(b, c), area(c, a), area(a, b)};
    const float total = areas.x + areas.y + areas.z;
    return std::abs(total) > 1e-12F ? areas / total : Vec3{-1, -1, -1};
  }

  struct Nearest {
    Vec3 weights;
    float distance = 0;
  };

  /// The triangle's point that is nearest to `p`.
  Nearest nearest(Vec2 p) const {
    if (const Vec3 inner = weights(p); min_component(inner) >= 0) return {inner, 0};
    constexpr std::array<Vec3, 3> kCorners{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Nearest best{{}, 1e30F};
    for (int from = 0, to = 2; from < 3; to = from++) {
      const Vec3 edge{corners[to].x - corners[from].x, corners[to].y - corners[from].y};
      const Vec3 offset{p.x - corners[from].x, p.y - corners[from].y};
      const float share = clamp(dot(offset, edge) / greater(dot(edge, edge), 1e-12F), 0.0F, 1.0F);
      const float distance = length(offset - edge * share);
      if (distance < best.distance) {
        best = {kCorners[from] * (1 - share) + kCorners[to] * share, distance};
      }
    }
    return best;
  }
};

/// Calls `visit(pixel, depth, weights)` where a picture shows a triangle, whose corners have their
/// places as x and y and their depths as z. The weights are barycentric in space.
template <typename Visit>
void rasterize(Vec3 a, Vec3 b, Vec3 c, int width, int height, const Visit& visit) {
  if (!(min_component({a.z, b.z, c.z}) > 0)) return;
  const FlatTriangle flat{{{{a.x, a.y}, {b.x, b.y}, {c.x, c.y}}}};
  flat.each_near(width, height, 0, [&](int x, int y, Vec2 center) {
    const Vec3 weights = flat.weights(center);
    if (min_component(weights) < 0) return;
    const Vec3 in_space = weights * Vec3{1 / a.z, 1 / b.z, 1 / c.z};
    const float depth = 1 / (in_space.x + in_space.y + in_space.z);
    visit(y * width + x, depth, in_space * depth);
  });
}

}  // namespace hashlight
