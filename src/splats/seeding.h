// The splats that training starts from. Both starts throw `Error` if they find no place for any.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hashlight/splat_model.h"
#include "splats/lesson.h"

namespace hashlight::splats {

/// The share of `max_splats` that starts on the field. Splitting makes the rest.
inline constexpr double kSeedShare = 0.65;

/// As many splats as the detail in these photos calls for. More would fit their noise.
double splats_for_detail(std::span<const Lesson> lessons);

/// Splats on the surfaces that `field` shows in the photos, in the photos' colours, and more of
/// them where the photos have detail. What has colour but no surface, such as the sky, goes on a
/// shell around the field. After Niemeyer et al., "RadSplat", 2024.
std::vector<Splat> seed_from_field(Renderable& field, std::span<const Lesson> lessons,
                                   int max_splats, std::uint32_t seed);

/// A faint, round, grey splat for each of the scene's sparse points.
std::vector<Splat> seed_from_points(const Scene& scene, int max_splats);

}  // namespace hashlight::splats
