#include "splats/checks.h"

#include <algorithm>
#include <span>

#include "core/fail.h"
#include "splats/model/gaussian.h"

namespace hashlight::splats {

bool is_usable(const Splat& splat) {
  const SplatShape& shape = splat.shape;
  float colors = 0;
  for (const Vec3 coefficient : splat.colors.harmonics) colors += dot(coefficient, coefficient);
  const float turn = squared_length(shape.rotation);
  return length(shape.position) < 1e15F && std::isfinite(shape.opacity_logit) && colors < 1e20F &&
         std::isfinite(length(shape.log_scale)) && max_component(shape.log_scale) < 30 &&
         turn > 1e-20F && turn < 1e20F;
}

void check_cloud(const SplatCloud& cloud) {
  if (cloud.degree < 0 || cloud.degree > kMaxSplatDegree) {
    fail("the splats' degree is {}; give one from 0 to {}", cloud.degree, kMaxSplatDegree);
  }
  if (std::ssize(cloud.splats) > kMaxSplats) {
    fail("there are {} splats; give at most {}", cloud.splats.size(), kMaxSplats);
  }
  for (const Splat& splat : cloud.splats) {
    const auto number = &splat - cloud.splats.data();
    if (!is_usable(splat)) {
      fail("splat {} has a number that is not finite, or no rotation; remove it", number);
    }
    const auto above = std::span(splat.colors.harmonics).subspan(harmonics_up_to(cloud.degree));
    if (!std::ranges::all_of(above, [](Vec3 coefficient) { return coefficient == Vec3{}; })) {
      fail("splat {} has harmonics above degree {}; raise the degree", number, cloud.degree);
    }
  }
}

void check_settings(const SplatSettings& s) {
  const auto within = [](const char* name, double value, double low, double high) {
    if (value >= low && value <= high) return;
    fail("the splat setting {} is {}; give a value from {} to {}", name, value, low, high);
  };
  within("max_splats", s.max_splats, 0, kMaxSplats);
  within("degree", s.degree, 0, kMaxSplatDegree);
}

}  // namespace hashlight::splats
