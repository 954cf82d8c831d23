#pragma once

#include <cstdint>
#include <vector>

#include "hashlight/splat_model.h"
#include "splats/backend.h"
#include "splats/exposures.h"

namespace hashlight::splats {

/// A training photo with its refined camera.
struct Lesson {
  Camera camera;
  const Photo* photo = nullptr;
  bool is_cut_out = false;  ///< Some pixel is transparent rather than masked.

  static bool shows_through(const Photo& photo);
};

/// Decides each step: its photo, its learning rates, and when splats are split and pruned.
class SplatTrainer {
 public:
  /// The backend holds the splats, whose harmonics go up to `degree`. `settings.max_splats` is not
  /// 0. They have taken `earlier_steps` already.
  SplatTrainer(SplatBackend& backend, std::vector<Lesson> lessons, const SplatSettings& settings,
               float near, int degree, std::uint32_t seed, std::int64_t earlier_steps);

  /// `progress` is the place in the schedules, from 0 to 1. Returns the pixels and the pairs drawn.
  BatchStats step(float progress);
  int degree() const { return degree_; }

 private:
  int next_lesson();
  void control_density(float progress);

  SplatBackend& backend_;
  std::vector<Lesson> lessons_;
  std::vector<int> order_;  ///< Of the lessons in this pass.
  int last_lesson_ = 0;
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
