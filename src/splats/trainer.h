#pragma once

#include <cstdint>
#include <vector>

#include "hashlight/splat_model.h"
#include "splats/backend.h"
#include "splats/exposures.h"
#include "splats/field_views.h"

namespace hashlight::splats {

/// The steps after which splats would only turn into fog that fits each photo of a place by itself.
/// More photos hold them in place for more passes.
std::int64_t useful_steps(int photos);

/// Decides each step: its photo, its learning rates, and when splats are split and pruned.
class SplatTrainer {
 public:
  /// The backend holds the splats, whose harmonics go up to `degree`. `settings.max_splats` is not
  /// 0. They have taken `earlier_steps` already. Each step also learns from one of the
  /// `field_views`, which must outlive the backend.
  SplatTrainer(SplatBackend& backend, std::vector<Lesson> lessons,
               std::span<const FieldView> field_views, const SplatSettings& settings, float near,
               int degree, std::uint32_t seed, std::int64_t earlier_steps);

  /// `progress` is the place in the schedules, from 0 to 1. Returns the pixels and the pairs drawn.
  BatchStats step(float progress);
  int degree() const { return degree_; }

 private:
  int next_lesson();
  int learn(const Lesson& lesson, Vec3 gain, float progress);
  void control_density(float progress);

  SplatBackend& backend_;
  std::vector<Lesson> lessons_;
  std::vector<int> order_;  ///< Of the lessons in this pass.
  int untallied_ = -1;      ///< The lesson whose exposure the last loss tells, if any.
  std::span<const FieldView> field_views_;
  Exposures exposures_;
  SplatSettings settings_;
  float near_;
  int degree_;
  std::uint32_t seed_;
  std::int64_t earlier_steps_;
  int first_count_;
  int round_steps_;
  std::uint32_t steps_ = 0;
  std::vector<float> urges_;
};

}  // namespace hashlight::splats
