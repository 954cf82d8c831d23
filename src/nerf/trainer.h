#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "device/memory.h"
#include "hashlight/trainable.h"
#include "nerf/backend.h"
#include "nerf/schedule.h"
#include "nerf/snapshot/snapshot.h"
#include "train/refiner.h"
#include "train/resident_photos.h"

namespace hashlight {

/// Runs a schedule on a backend, within a budget.
class Trainer {
 public:
  /// `model` is what `backend` was made from. A budget that is set before the first step goes on
  /// from what is `unfinished`.
  Trainer(Backend& backend, const Model& model, std::uint64_t seed, BudgetUse unfinished = {});

  /// Hands the scene's training photos to the backend. The scene must outlive it.
  void set_scene(const Scene& scene, const ModelInfo& info);
  bool has_photos() const { return !whole_photos_.empty(); }
  double resident_share() const { return 1.0 / photos_.parts(); }

  void set_config(const Config& config);
  void set_budget(const Budget& budget);
  /// Takes over the budget of a trainer whose model was this one's when it had trained for
  /// `seconds`. What that has used since is given back.
  void inherit_budget(const Trainer& failed, double seconds);
  BudgetUse unfinished() const;
  /// See `Testbed::train`.
  bool train(double seconds);

  TrainingStats stats() const;
  /// How far off the poses were, in radians, once after their trial has switched refinement on.
  std::optional<float> take_pose_error() { return std::exchange(pose_error_, std::nullopt); }
  const Refiner& refiner() const { return refiner_; }
  std::int64_t optimizer_steps() const { return clock_.optimizer_step; }

 private:
  /// Gives the backend as much of the photos as fits beside a batch, unless it has that.
  void place_photos();
  void release_photos();
  void clear_space_around_cameras();
  void judge_poses();
  void step();
  /// The used share of the budget at `seconds` of training.
  std::optional<double> progress(double seconds) const;

  Backend& backend_;
  Schedule schedule_;
  std::vector<TrainingPhoto> whole_photos_;
  Intrinsics largest_frame_{.width = 1920, .height = 1080};  ///< Room is left to render it.
  ResidentPhotos photos_;
  bool placed_ = false;
  std::vector<Vec3> sparse_points_;  ///< In the model's frame.
  StereoSetup stereo_;
  std::optional<DepthPriors> priors_;  ///< Found in the first step, so that the clock covers that.
  Refiner refiner_;
  std::optional<float> pose_error_;
  bool has_occupancy_;
  bool started_untrained_;  ///< Only such a model's grid may be folded.
  int table_size_ = 0;

  TrainingClock clock_;
  double seconds_ = 0;
  BatchTotals last_batch_;

  BudgetUse resumed_;  ///< Until the first step.
  Budget budget_;      ///< With what was resumed.
  std::int64_t budget_first_step_ = 0;
  double budget_first_second_ = 0;
  bool budget_spent_ = false;

  MemoryBudget::Evictable photo_memory_{MemoryBudget::of_gpu(), [this] { release_photos(); }};
};

}  // namespace hashlight
