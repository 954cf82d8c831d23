// Which splats are pruned and split, and what a split makes of one.
#pragma once

#include <cstdint>

#include "splats/model/update.h"

namespace hashlight::splats {

struct DensityRules {
  float min_weight = 0;  ///< A splat is pruned if it gives no photo this many pixels of light.
  /// 0 ranks splats for splitting by their mean need, and 1 by the sum, which neglects what few
  /// photos show.
  float view_bias = 0;
  bool saw_every_photo = false;  ///< Whether the usage covers them all.
};

/// The greater this is, the sooner a splat is split. It is negative if the splat is useless.
HL_HOST_DEVICE float urge_to_split(const Usage& usage, const DensityRules& rules) {
  constexpr float kViewsToJudge = 8;
  const bool is_known = rules.saw_every_photo || usage.views >= kViewsToJudge;
  if (is_known && usage.peak_weight < rules.min_weight) return -1;
  return usage.need > 0 ? usage.need * std::pow(usage.views, rules.view_bias - 1) : 0;
}

/// Where a splat comes from, after a round of density control.
class Origin {
 public:
  /// A `side` of ±1 is a half of the parent, and 0 is all of it.
  explicit Origin(int parent = 0, int side = 0) : bits_(4 * parent + side + 1) {}

  HL_HOST_DEVICE int parent() const { return bits_ / 4; }
  HL_HOST_DEVICE int side() const { return bits_ % 4 - 1; }

 private:
  std::int32_t bits_;
};

/// One of the two halves of a splat, on the `side` ±1 of its longest axis. Together they have its
/// variance along that axis, so the picture hardly changes.
HL_HOST_DEVICE SplatShape half_of(SplatShape shape, float side) {
  constexpr float kOffset = 0.8F, kAlong = 0.6F, kAcross = 0.9F, kOpacity = 0.85F;
  const Vec3 size = shape.log_scale;
  Vec3 longest{0, 0, 1};
  if (size.y == max_component(size)) longest = {0, 1, 0};
  if (size.x == max_component(size)) longest = {1, 0, 0};
  shape.position += axes_of(shape) * longest * (side * kOffset);
  shape.log_scale += longest * std::log(kAlong / kAcross) + std::log(kAcross);
  shape.opacity_logit = logit_of(kOpacity * opacity_of(shape.opacity_logit));
  return shape;
}

/// Turns a copy of the parent into the splat that has this origin.
HL_HOST_DEVICE void inherit(Origin origin, SplatShape& shape, Learning& learning) {
  learning.usage = {};
  if (origin.side() == 0) return;
  shape = half_of(shape, static_cast<float>(origin.side()));
  learning.first = {};
  learning.age = 0;
}

}  // namespace hashlight::splats
