// The splats that training starts from.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hashlight/splat_model.h"
#include "splats/trainer.h"

namespace hashlight::splats {

/// About `count` flat splats on the surfaces that `field` shows in the photos, in the photos'
/// colours, and more of them where the photos have detail. What has colour but no surface, such as
/// the sky, goes on a shell around the field. After Niemeyer et al., "RadSplat", 2024.
std::vector<Splat> seed_from_field(Renderable& field, std::span<const Lesson> lessons, int count,
                                   const SplatSettings& settings, std::uint32_t seed);

/// A faint, round, grey splat for each of at most `count` points.
std::vector<Splat> seed_from_points(std::span<const Vec3d> points, const Framing& framing,
                                    int count);

}  // namespace hashlight::splats
