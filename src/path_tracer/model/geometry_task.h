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

struct GeometryTask {
  Plan plan;
  const Texel* pixel_gradients = nullptr;
  GradientSums sums;  ///< For each vertex, that of its position and then that of its normal.

  HL_HOST_DEVICE void add_to_position(std::uint32_t item, std::uint32_t vertex, Vec3 value) const {
    sums.add(item, 2 * vertex, value);
  }

  /// Shares the gradient of a point's position, or of its normal, among the corners of its face.
  HL_HOST_DEVICE void add_at(std::uint32_t item, const Hit& hit, Vec3 value,
                             bool of_normal = false) const {
    const PackedFace face = plan.scene.faces[hit.face];
    const std::uint32_t part = of_normal ? 1 : 0;
    sums.add(item, 2 * face.a + part, value * (1 - hit.weights.x - hit.weights.y));
    sums.add(item, 2 * face.b + part, value * hit.weights.x);
    sums.add(item, 2 * face.c + part, value * hit.weights.y);
  }
};

}  // namespace hashlight::tracing
