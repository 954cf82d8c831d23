#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/stopwatch.h"
#include "hashlight/evaluation.h"
#include "viewer/frame_planner.h"
#include "viewer/loader.h"
#include "viewer/messages.h"

namespace hashlight {

/// A testbed and what it was made from.
struct OpenModel {
  TestbedSetup setup;
  std::unique_ptr<Testbed> testbed;
};

struct WorkOptions {
  // For the first model only.
  bool training = true;
  Budget budget;  ///< Training pauses once it is spent, and has no end after that.
  bool quit_when_trained = false;
  /// Where the caller saves the model afterwards, if it does; quitting then loses nothing.
  std::filesystem::path snapshot;

  // For those opened later too.
  SceneOptions scene;
  RenderOptions fast_render = kFastRender;
  bool with_optimizer = true;
};

/// The open model and all that is done to it: training, drawing, saving and replacing, in pieces
/// short enough that commands are obeyed promptly. It belongs to the worker's thread. A failure
/// shows in the status and leaves the model open.
class Workbench {
 public:
  Workbench(OpenModel model, WorkOptions options, Canvas& canvas);

  const WorkerStatus& status() const { return status_; }
  void obey(const Command& command);
  /// Does a piece of what is due. Returns whether more than the status's counters changed.
  bool work(const std::function<bool()>& commands_waiting);
  /// The time until more work is due; nothing if only a command can bring any.
  std::optional<double> idle_seconds() const;
  /// The first model's testbed; null if it was replaced.
  std::unique_ptr<Testbed> take_first_testbed();

 private:
  void apply(const command::Look& look);
  void apply(const command::Train& train);
  void apply(const command::Save& save);
  void apply(const command::Open& open);
  void apply(const command::Quit& quit);
  void apply(const command::Discard& discard);
  void apply(const command::Cancel& cancel);
  void apply(const command::DismissError& dismiss);

  void adopt(OpenModel model, bool training);
  bool poll_loader();
  void draw_if_due(const std::function<bool()>& commands_waiting);
  bool wants_slice() const;
  /// Returns whether budget remains.
  bool train_slice();
  void ask_if_unsaved(Question question);
  void proceed(Question question);
  void show_error(const std::exception& error);
  bool training() const { return status_.training && status_.question == Question::kNone; }
  bool is_first_model() const { return status_.model.serial == 1; }

  WorkOptions options_;
  Canvas& canvas_;
  Stopwatch clock_;
  WorkerStatus status_;
  OpenModel model_;
  FramePlanner planner_;
  std::filesystem::path own_snapshot_;  ///< The one file that saving may replace.
  double last_slice_seconds_ = 0;
  std::optional<OpenModel> incoming_;  ///< Waits for the answer to `Question::kReplace`.
  std::optional<Loader> loader_;
};

}  // namespace hashlight
