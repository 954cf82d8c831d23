#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "session/live/asset_view.h"
#include "session/live/guest_painter.h"
#include "session/live/loader.h"
#include "session/live/monitor.h"
#include "session/live/painter.h"
#include "session/live/post.h"
#include "session/session.h"

namespace hashlight::live {

struct WorkOptions {
  // For the first model only.
  bool training = true;
  Budget budget;         ///< Training pauses once it is spent.
  Budget goal;           ///< Stands in for that, and follows it. See `command::SetGoal`.
  bool is_demo = false;  ///< The user did not ask for this model.
  /// The work ends with the budget, or with a failure of training. The caller then saves the model.
  bool quit_when_trained = false;
  std::filesystem::path snapshot;                  ///< What saving may replace unasked.
  std::optional<command::MakeSplats> then_splats;  ///< Follows the field's budget.

  // For those opened later too.
  CaptureOptions capture;
  Vec3 background;  ///< For scoring.
  /// Asked several times a second, on the worker's thread. Once it says yes, the work ends as
  /// `Session::end_interrupted` does.
  std::function<bool()> is_interrupted;
  Painter::OnAnswer on_answer;  ///< For measuring; called on the worker's thread.
  Guest* guest = nullptr;       ///< It must be the post's too.
};

/// Drives a session for a user who watches: training, drawing, jobs and loading, in pieces short
/// enough that commands are obeyed promptly. It asks before unsaved work is lost. It belongs to the
/// worker's thread. A failure is told to the interface and leaves the model open.
class Workbench {
 public:
  Workbench(Session& session, WorkOptions options, Canvas& canvas, Post& post);
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;
  ~Workbench();

  const WorkerStatus& status() const { return status_; }
  /// Waits until there is something to do, obeys the commands, and does a piece of what is due.
  void work();
  /// Gives up the job or the frame in hand, and the commands that wait. Any thread may call it.
  void abandon() { abandoned_ = true; }
  bool is_abandoned() const { return abandoned_; }

 private:
  void apply(const command::Look& look);
  void apply(const command::Train& train);
  void apply(const command::Extend& extend);
  void apply(const command::SetGoal& goal);
  void apply(const command::MakeSplats& make);
  void apply(const command::ShowSplats& show);
  void apply(const command::MakeAsset& make);
  void apply(const command::ShowAsset& show);
  void apply(const command::Configure& configure);
  void apply(const command::Run& run);
  void apply(const command::Change& change);
  void apply(const command::CancelJob& cancel);
  void apply(const command::Save& save);
  void apply(const command::KeepWork& keep);
  void apply(const command::SetAutosave& autosave);
  void apply(const command::Open& open);
  void apply(const command::Restart& restart);
  void apply(const command::Quit& quit);
  void apply(const command::Discard& discard);
  void apply(const command::Cancel& cancel);

  void attempt(const std::function<void()>& action);
  std::optional<double> idle_seconds() const;
  void publish();
  OnProgress begin_job(const std::string& title);
  void attend_during_job();
  void meet_model(bool training);
  void watch_model();
  void watch_shown_model();
  void turn_to_other_model();
  void make_splats(const command::MakeSplats& make);
  void keep_asset(Asset asset, bool is_finished);
  void match_asset_to_frame();
  void asset_exported(const Asset& asset);
  void update_asset_view();
  void renew_painter();
  void poll_loader();
  void edited();
  void find_selected();
  bool views_rest() const;
  bool yields_to_motion() const;
  bool is_watched() const;
  bool wants_slice() const;
  double slice_seconds() const;
  void train_slice();
  void paused();
  void ask_if_unsaved(Question question);
  void ask_about_model();
  void proceed(Question question);
  void follow_frame();
  void ensure_budget(const Budget& for_splats);
  void reload(const std::function<void()>& load);
  void train_on(const Loaded& loaded);
  void replace_model(const Loaded& incoming);
  void add_to_model(const Loaded& loaded);
  bool training() const { return status_.training && status_.question == Question::kNone; }
  bool is_unattended() const { return options_.quit_when_trained && session_.serial() == 1; }
  bool is_interrupted() const { return options_.is_interrupted && options_.is_interrupted(); }
  bool must_stop() const { return abandoned_ || is_interrupted(); }

  Session& session_;
  WorkOptions options_;
  Canvas& canvas_;
  Post& post_;
  OnMessage earlier_listener_;
  WorkerStatus status_;
  std::atomic<bool> abandoned_ = false;
  std::optional<double> autosave_seconds_;
  double last_slice_seconds_ = 0;
  Stopwatch since_slice_;
  std::int64_t slices_ = 0;
  std::optional<command::Look> last_look_;

  /// The status has it while the scene is in the frame that it was fitted in.
  struct KeptAsset {
    std::shared_ptr<const Asset> asset;
    WorldFrame frame;
    bool is_exported = false;
  } kept_;
  AssetView asset_view_;
  std::optional<Painter> painter_;  ///< These are made anew for each model.
  std::optional<GuestPainter> guest_painter_;
  std::unique_ptr<Monitor> monitor_;
  std::unique_ptr<Monitor> other_monitor_;  ///< Keeps the curves of the model that is not shown.

  std::optional<Loaded> incoming_;  ///< Takes the model's place once the `Question` is answered.
  command::MakeSplats incoming_splats_;  ///< Likewise.
  std::optional<Loader> loader_;
};

}  // namespace hashlight::live
