// Contraction (Barron et al., Mip-NeRF 360), with cubes for spheres. A cube around the scene's
// centre stays as it is, and all space outside is squeezed into one of twice its side.
#pragma once

#include "math/scalar.h"

namespace hashlight {

/// What becomes of a cube's `side` if one of side `inner` stays as it is, or all do if that is 0.
HL_HOST_DEVICE float contracted_side(float side, float inner) {
  return inner > 0 && side > inner ? inner * (2 - inner / side) : side;
}

/// The side of the cube around the origin that has `offset` on its surface.
HL_HOST_DEVICE float cube_side_at(Vec3 offset) {
  return 2 * max_component(each(offset, [](float v) { return std::abs(v); }));
}

HL_HOST_DEVICE Vec3 contract(Vec3 offset, float inner) {
  if (inner == 0) return offset;
  const float side = greater(cube_side_at(offset), inner);
  return offset * (contracted_side(side, inner) / side);
}

/// Carries the gradient `d` of a contracted offset back to the offset.
HL_HOST_DEVICE Vec3 contract_backward(Vec3 offset, float inner, Vec3 d) {
  const float side = cube_side_at(offset);
  if (inner == 0 || side <= inner) return d;
  const float factor = contracted_side(side, inner) / side;
  const float d_side = dot(offset, d) * (square(inner / side) - factor) / side;
  return d * factor + each(offset, [&](float v) {
           return 2 * std::abs(v) == side ? std::copysign(2.0F, v) * d_side : 0;
         });
}

}  // namespace hashlight
