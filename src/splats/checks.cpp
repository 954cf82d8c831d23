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
  within("seed_share", s.seed_share, 0.001, 1);
  within("seed_opacity", s.seed_opacity, 0.01, 1);
  within("seed_size", s.seed_size, 0.01, 10);
  within("position_rate", s.position_rate, 0, 10);
  within("scale_rate", s.scale_rate, 0, 1);
  within("rotation_rate", s.rotation_rate, 0, 0.1);
  within("opacity_rate", s.opacity_rate, 0, 1);
  within("color_rate", s.color_rate, 0, 1);
  within("harmonics_rate", s.harmonics_rate, 0, 1);
  within("final_position_share", s.final_position_share, 0.0001, 1);
  within("final_share", s.final_share, 0.0001, 1);
  within("ssim_share", s.ssim_share, 0, 1);
  within("opacity_cost", s.opacity_cost, 0, 1);
  within("fade", s.fade, 0, 1);
  within("growth_end", s.growth_end, 0.01, 1);
  within("min_pull", s.min_pull, 0, 1000);
  within("view_bias", s.view_bias, 0, 1);
  within("min_weight", s.min_weight, 0, 1000);
}

}  // namespace hashlight::splats
