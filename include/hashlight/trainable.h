#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hashlight/device.h"
#include "hashlight/error.h"
#include "hashlight/workspace.h"

namespace hashlight {

/// How much more to train. The schedules fit whichever limit is nearer; with neither, training has
/// no end. If a snapshot was saved before its budget ran out, the schedules fit what it had used
/// and this together.
struct Budget {
  std::optional<std::int64_t> steps;
  std::optional<double> seconds;
};

struct TrainingStats {
  std::int64_t step = 0;  ///< Steps that the model has taken, those of its snapshot included.
  double seconds = 0;     ///< Time that this object has spent training.
  double progress = 0;    ///< The used share of the budget; 0 without one.
  BatchStats batch;       ///< The latest step.
};

/// Training keeps leaving the finite numbers. The model is the last good one.
class Divergence : public Error {
 public:
  using Error::Error;
};

/// A model that learns from photos within a budget, and can be saved. Training goes in slices, so
/// that the caller can render, report or stop in between. Use it from one thread at a time.
class Trainable {
 public:
  virtual ~Trainable() = default;

  /// Whether there are photos to learn from.
  virtual bool can_train() const = 0;
  virtual void set_budget(const Budget& budget) = 0;
  /// Trains for about `seconds`, at least one step, and returns once the device has finished.
  /// Returns whether budget remains. If the loss or the model stops being finite, it goes back to
  /// an earlier model and halves the learning rate; from the fourth time on it then throws
  /// `Divergence`.
  virtual bool train(double seconds) = 0;
  /// A line for each thing that the user should know, and has not been told by an earlier call.
  virtual std::vector<std::string> take_warnings() = 0;
  virtual TrainingStats stats() const = 0;

  /// Writes a snapshot atomically, with the crop box and erasures. Without optimizer state it is a
  /// third of the size, and training resumes less smoothly.
  virtual void save_snapshot(const std::filesystem::path& file, bool with_optimizer = true) = 0;
  /// Snapshots keep it.
  virtual Workspace& workspace() = 0;

  /// Starts or stops timing each stage. Stages then run one after another, which is slower.
  virtual void set_profiling(bool on) = 0;
  /// The stages that ran since profiling started.
  virtual std::vector<StageTime> stage_times() = 0;
};

}  // namespace hashlight
