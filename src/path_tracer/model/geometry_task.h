// What the jobs for the gradients of vertices share.
//
// Under direct light a pixel is an integral over its own area, and over the directions of the
// environment or the area of the emitters. Its derivative is the integral of the integrand's
// derivative (interior.h), plus an integral along each curve where the integrand jumps
// (boundary.h). See Li et al., "Differentiable Monte Carlo Ray Tracing through Edge Sampling",
// 2018.
#pragma once

#include "path_tracer/model/gradient_sums.h"
#include "path_tracer/model/path.h"

namespace hashlight::tracing {

/// Shares the gradient of a point's position, or of its normal, among the corners of its face.
HL_HOST_DEVICE Corners<float> shares_of(Vec3 gradient, Vec2 weights) {
  return {gradient * (1 - weights.x - weights.y), gradient * weights.x, gradient * weights.y};
}

struct GeometryTask {
  Plan plan;
  const Texel* pixel_gradients = nullptr;
  GradientSums sums;  ///< For each vertex, that of its position and then that of its normal.

  HL_HOST_DEVICE void add_to_position(std::uint32_t item, std::uint32_t vertex, Vec3 value) const {
    sums.add(item, 2 * vertex, value);
  }

  HL_HOST_DEVICE void add_to_corners(std::uint32_t item, int face, const Corners<float>& values,
                                     bool of_normals = false) const {
    const PackedFace vertices = plan.scene.faces[face];
    const std::uint32_t part = of_normals ? 1 : 0;
    sums.add(item, 2 * vertices.a + part, values.a);
    sums.add(item, 2 * vertices.b + part, values.b);
    sums.add(item, 2 * vertices.c + part, values.c);
  }

  HL_HOST_DEVICE void add_at(std::uint32_t item, const Hit& hit, Vec3 value) const {
    add_to_corners(item, hit.face, shares_of(value, hit.weights));
  }
};

}  // namespace hashlight::tracing
