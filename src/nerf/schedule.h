#pragma once

#include <cstdint>
#include <optional>

#include "nerf/model/batch.h"
#include "nerf/model/update.h"
#include "train/refiner.h"
#include "train/stereo/stereo.h"

namespace hashlight {

/// Where training stands.
struct TrainingClock {
  std::int64_t step = 0;            ///< Steps that the model has taken.
  std::int64_t optimizer_step = 0;  ///< Of those, steps since the moments were zero.
  std::optional<double> progress;   ///< The used share of the budget, if there is one.
};

/// The step along rays, as `MarchingConfig::step_scale`, of a model of this age.
float step_scale_at(const Config& config, std::int64_t step);

/// Turns a config into what each step does.
class Schedule {
 public:
  Schedule(const Config& config, int extent, std::uint64_t seed);

  const Config& config() const { return config_; }
  void set_config(const Config& config) { config_ = config; }
  void set_camera_distance(float distance) { camera_distance_ = distance; }
  void set_sky_color(Vec3 color) { sky_color_ = color; }
  /// Fits the recipe of a new model to a budget of time.
  void expect_seconds(double seconds);

  /// Nothing on most steps.
  std::optional<OccupancyRefresh> refresh(const TrainingClock& clock) const;
  /// The log2 of the entries of each hashed level that a new model uses by now.
  int table_size(const TrainingClock& clock) const;
  BatchPlan batch(const TrainingClock& clock) const;
  UpdatePlan update(const TrainingClock& clock) const;

  /// Whether the poses have been on trial up to this step, and are now to be judged.
  bool ends_pose_trial(const TrainingClock& clock) const;
  float learning_rate(const TrainingClock& clock) const;
  RefinementPlan refinement(const TrainingClock& clock) const;

 private:
  bool refines_poses(const TrainingClock& clock) const;
  int batch_size(const TrainingClock& clock) const;
  float rate_share(const TrainingClock& clock, float final_share) const;
  std::uint32_t seed_of(const TrainingClock& clock) const;
  float average_share(const TrainingClock& clock) const;

  Config config_;
  int extent_;
  std::uint32_t seed_;
  float camera_distance_ = 1;
  Vec3 sky_color_ = DepthPriors::kUnseenSky;
};

}  // namespace hashlight
