// Splitting and moving splats within their arrays.
#pragma once

#include <vector>

#include "splats/model/update.h"

namespace hashlight::splats {

struct Transfer {
  int from = 0, to = 0;
};

/// One round of density control. Splats are pruned by writing over them, or by the new count.
struct Regrowth {
  std::vector<Transfer> splits;  ///< One half stays at `from`, and the other goes to `to`.
  std::vector<Transfer> moves;   ///< Come after the splits, and close the gaps that are left.
  int count = 0;
};

/// One of the two halves of a splat, on the `side` ±1 of its longest axis. Together they have its
/// variance along that axis, so the picture hardly changes.
HL_HOST_DEVICE SplatShape half_of(SplatShape shape, float side) {
  constexpr float kOffset = 0.8F, kAlong = 0.6F, kAcross = 0.9F, kOpacity = 0.8F;
  const Vec3 size = shape.log_scale;
  Vec3 longest{0, 0, 1};
  if (size.y == max_component(size)) longest = {0, 1, 0};
  if (size.x == max_component(size)) longest = {1, 0, 0};
  shape.position += axes_of(shape) * longest * (side * kOffset);
  shape.log_scale += longest * std::log(kAlong / kAcross) + std::log(kAcross);
  shape.opacity_logit = logit_of(kOpacity * opacity_of(shape.opacity_logit));
  return shape;
}

HL_HOST_DEVICE void split_splat(const TrainingArrays& arrays, Transfer split) {
  const SplatShape whole = arrays.splats[split.from].shape;
  arrays.splats[split.to] = {half_of(whole, 1), arrays.splats[split.from].colors};
  arrays.splats[split.from].shape = half_of(whole, -1);
  // At the age of 0, the next step forgets a splat's moments.
  arrays.usage[split.from] = arrays.usage[split.to] = {};
}

HL_HOST_DEVICE void move_splat(const TrainingArrays& arrays, Transfer move) {
  arrays.splats[move.to] = arrays.splats[move.from];
  arrays.first_moments[move.to] = arrays.first_moments[move.from];
  arrays.second_moments[move.to] = arrays.second_moments[move.from];
  arrays.usage[move.to] = arrays.usage[move.from];
}

}  // namespace hashlight::splats
