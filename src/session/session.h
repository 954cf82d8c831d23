// A session is one open model and all that a user does to it: training, jobs, edits, saving, and
// putting another model in its place. Front ends only decide what to ask for, so the rules that
// protect files and training exist once, here.
#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "session/edit.h"
#include "session/job.h"
#include "session/safekeeping.h"

namespace hashlight {

struct SessionOptions {
  /// Where the first model is to be saved in the end, if anywhere. An empty path takes an unused
  /// name in the working folder.
  std::optional<std::filesystem::path> destination;
  bool with_optimizer = true;  ///< In the snapshot at the destination.
  /// The destination gets a compact snapshot in the end. Checkpoints and rescues stay full.
  bool compact = false;
  std::filesystem::path autosave_folder;  ///< Empty turns autosave off.
  /// What was read besides the model's own scene and config, such as test cameras.
  Sources sources;
  bool profile = false;  ///< Times the stages of training and of jobs.
  std::function<std::unique_ptr<Renderable>(const TestbedSetup&)> load = load_model;
};

/// How long splats take when the user does not say.
inline double default_splat_seconds(const DeviceInfo& device) {
  return device.backend == "cuda" ? 20 : 120;
}

/// Neither a new model nor the one that made room for it could be opened. The session is over.
class ModelLost : public Error {
 public:
  using Error::Error;
};

/// Use it from one thread at a time. A listener of progress may throw, which cancels the work.
class Session {
 public:
  Session(OpenModel model, SessionOptions options, OnMessage on_message = print_message);

  /// The reference lasts until `replace`.
  OpenModel& model() { return *model_; }
  /// Counts the models that have been open, from 1.
  int serial() const { return serial_; }
  Report& report() { return report_; }
  /// Returns the listener that it had.
  OnMessage redirect_messages(OnMessage on_message);

  void set_budget(const Budget& budget);
  /// Adds to what is left of it. Training that had no end gets one.
  void extend_budget(double seconds);
  Budget remaining_budget() const;
  /// Of the budget. For splats, which may reach a limit on their steps first, it is an estimate.
  std::optional<double> seconds_left() const;
  /// Trains for about `seconds`, and returns whether budget remains. Any failure ends as
  /// `fail_safely` does.
  bool train(double seconds);
  /// Puts the stages of the steps so far into the report, if they were timed.
  void end_training_profile();

  /// Throws now if one of these jobs could not run later, or would replace a file that must stay.
  void check(std::span<const Job> jobs) const;
  job::Answer run(const Job& job, const OnProgress& progress = {});
  void apply(const Edit& edit, const OnProgress& progress = {});
  const Selection& selection() const { return history_.selection(); }
  /// Right after opening, they are the erasures that the snapshot has kept.
  std::size_t steps_to_undo() const { return history_.steps_to_undo(); }
  /// Notes a front end's state, as JSON, for snapshots. Only an edit leaves the model unsaved.
  void keep_work(const std::string& json, bool is_edit);

  bool unsaved() const { return safekeeping_.unsaved(); }
  bool has_destination() const { return options_.destination.has_value(); }
  const std::filesystem::path& destination() const { return options_.destination.value(); }
  void set_destination(const std::filesystem::path& file) { options_.destination = file; }
  /// Runs the job, after which the model counts as saved. Returns the file.
  std::filesystem::path save(const job::SaveSnapshot& job);
  /// Saves at the destination. If that fails it saves elsewhere, and throws an `Error` that says
  /// where.
  std::filesystem::path save_at_destination();
  /// After each `interval` seconds of training, these save at the destination and into the autosave
  /// folder. A failure is only a warning, since the disk may have room again by the end.
  void checkpoint_every(double interval);
  void autosave_every(double interval);
  /// The user does without what is unsaved.
  void give_up() { safekeeping_.settled(); }

  /// Saves the work that would be lost, at the destination or else in the autosave folder or
  /// wherever there is room. Then throws an `Error` that gives the `cause` and that file.
  [[noreturn]] void fail_safely(const std::exception& cause);
  /// The same for a signal that asks the program to end.
  [[noreturn]] void end_interrupted();

  /// Opens another model in place of this one, whose device memory is released first. If that
  /// fails, this one comes back as it was, from a snapshot, and the failure is thrown.
  /// One that starts over on the same photos keeps the frame and the notes.
  void replace(const TestbedSetup& setup);
  /// Gives the model a scene to train on, in place of any that it has. All else about it stays.
  void add_photos(std::shared_ptr<const Scene> scene);
  /// As in `OpenModel`. Returns what placing them has left of `budget`, for `set_budget`.
  Budget make_splats(const SplatSettings& settings, const Budget& budget = {});
  void show_splats(bool splats);
  /// Passes on what the model has to say. Training, jobs and `replace` do so by themselves.
  void tell_warnings();

 private:
  job::Answer run_unchecked(const Job& job, const OnProgress& progress, OnMessage on_message);
  std::filesystem::path save_at_destination(bool compact);
  void load_in_place(const TestbedSetup& setup, bool is_same_model);
  std::filesystem::path secure();
  void warn(const std::string& text) const { on_message_({Message::Kind::kWarning, text}); }
  bool wants_no_snapshot() const;

  std::optional<OpenModel> model_;  ///< Empty only within `replace`, and after `ModelLost`.
  SessionOptions options_;
  OnMessage on_message_;
  int serial_ = 1;

  Safekeeping safekeeping_;
  EditHistory history_;
  Report report_;
  bool is_as_loaded_ = true;  ///< Loading its setup again would give the same model.
  Budget budget_;
  TrainingStats at_budget_start_;
  std::optional<std::int64_t> first_profiled_step_;
};

}  // namespace hashlight
