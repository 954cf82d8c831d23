#pragma once

#include <memory>
#include <optional>

#include "viewer/worker/autosave.h"
#include "viewer/worker/loader.h"
#include "viewer/worker/monitor.h"
#include "viewer/worker/open_model.h"
#include "viewer/worker/painter.h"
#include "viewer/worker/post.h"

namespace hashlight::viewer {

struct WorkOptions {
  // For the first model only.
  bool training = true;
  Budget budget;  ///< Training pauses once it is spent, and has no end after that.
  bool quit_when_trained = false;
  /// Where the caller saves the model afterwards, if it does; quitting then loses nothing.
  std::filesystem::path snapshot;
  bool with_optimizer = true;

  // For those opened later too.
  CaptureOptions capture;
  Vec3 background;  ///< For scoring.
  std::filesystem::path autosave_folder;
  Painter::OnAnswer on_answer;  ///< For measuring; called on the worker's thread.
};

/// The open model and all that is done to it: training, drawing, jobs, saving and replacing, in
/// pieces short enough that commands are obeyed promptly. It belongs to the worker's thread. A
/// failure is told to the interface and leaves the model open.
class Workbench {
 public:
  Workbench(OpenModel model, WorkOptions options, Canvas& canvas, Post& post);

  const WorkerStatus& status() const { return status_; }
  /// Waits until there is something to do, obeys the commands, and does a piece of what is due.
  void work();
  /// The first model's testbed; null if it was replaced.
  std::unique_ptr<Testbed> take_first_testbed();

 private:
  /// What is to take the open model's place once the `Question` is answered.
  struct Incoming {
    OpenModel model;
    std::filesystem::path camera_path;
  };

  void apply(const command::Look& look);
  void apply(const command::Train& train);
  void apply(const command::Configure& configure);
  void apply(const command::Run& run);
  void apply(const command::CancelJob& cancel);
  void apply(const command::Save& save);
  void apply(const command::SetAutosave& autosave);
  void apply(const command::Open& open);
  void apply(const command::Restart& restart);
  void apply(const command::Quit& quit);
  void apply(const command::Discard& discard);
  void apply(const command::Cancel& cancel);

  void attempt(const std::function<void()>& action);
  std::optional<double> idle_seconds() const;
  void publish();
  void attend_during_job();
  void adopt(OpenModel model, bool training);
  void poll_loader();
  bool wants_slice() const;
  void train_slice();
  void tell_warnings();
  void end_budget();
  void ask_if_unsaved(Question question);
  void proceed(Question question);
  bool training() const { return status_.training && status_.question == Question::kNone; }
  bool is_first_model() const { return status_.model->serial == 1; }

  WorkOptions options_;
  Canvas& canvas_;
  Post& post_;
  WorkerStatus status_;
  std::optional<double> autosave_seconds_;
  double last_slice_seconds_ = 0;
  Stopwatch since_slice_;

  OpenModel model_;
  std::optional<Painter> painter_;  ///< These three are made anew for each model.
  std::optional<Monitor> monitor_;
  std::optional<Autosave> autosave_;

  std::optional<Incoming> incoming_;
  std::optional<Loader> loader_;
};

}  // namespace hashlight::viewer
