#pragma once

#include <memory>
#include <vector>

#include "session/live/messages.h"

namespace hashlight::live {

/// Follows one model's training for the plots, at a small share of the time.
class Monitor {
 public:
  /// Held-out photos are compared over `background`.
  Monitor(const OpenModel& model, Vec3 background);

  /// To be called after each slice of training. It renders only if there is `time_to_spare`.
  void trained(bool time_to_spare);
  /// Brings the curves up to date, for a model that stops changing.
  void paused();

  const std::shared_ptr<const TrainingCurves>& curves() const { return curves_; }

 private:
  void measure_loss(TrainingCurves& curves);
  void measure_held_out(TrainingCurves& curves);

  const OpenModel& model_;
  std::vector<View> held_out_;
  Vec3 background_;
  std::shared_ptr<const TrainingCurves> curves_;

  double loss_sum_ = 0;
  int loss_count_ = 0;
  double loss_due_ = 0, held_out_due_ = 0;  ///< In seconds of training.
  /// The stretch of unbroken training that the speed is measured over.
  std::optional<Stopwatch> lap_;
  std::int64_t lap_first_step_ = 0;
};

}  // namespace hashlight::live
